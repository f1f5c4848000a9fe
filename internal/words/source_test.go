package words

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func eachNode(t *testing.T, visit func(ast.Node, token.Position)) {
	positions := token.NewFileSet()
	err := filepath.WalkDir("../..", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && strings.HasPrefix(entry.Name(), ".") && entry.Name() != ".." {
			return fs.SkipDir
		}
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(positions, path, nil, parser.SkipObjectResolution)
		if err == nil {
			for node := range ast.Preorder(file) {
				visit(node, positions.Position(node.Pos()))
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func literal(node ast.Node) (string, bool) {
	lit, ok := node.(*ast.BasicLit)
	if !ok || lit.Kind != token.STRING {
		return "", false
	}
	value, err := strconv.Unquote(lit.Value)
	return value, err == nil
}

// keyTakers are the functions that take a key and then its values, by the key's place. go vet cannot check those as it does a format.
var keyTakers = map[int]*regexp.Regexp{
	0: regexp.MustCompile(`^(words\.(Of|Error)|Of|Error|usagef|.*(words|Words|speaker)\.Say|c\.tell|a\.notify|.*(tx|store)\.Notify|.*\.asPerson|m\.note|.*\.Problem)$`),
	1: regexp.MustCompile(`^(words\.Say|c\.done|s\.leave)$`),
	2: regexp.MustCompile(`^(row|c\.statusRow)$`),
	3: regexp.MustCompile(`^d\.say$`),
}

func TestEveryKeyInTheSourceHasAWordingThatFitsItsValues(t *testing.T) {
	found := 0
	eachNode(t, func(node ast.Node, at token.Position) {
		call, ok := node.(*ast.CallExpr)
		if !ok {
			return
		}
		callee := types.ExprString(call.Fun)
		for i, arg := range call.Args {
			key, isLiteral := literal(arg)
			if isLiteral && callee == "words.Count" && i == 1 && wordingOf(english, "count."+key+".many") == "" {
				t.Errorf("%s: %q cannot be counted", at, key)
			}
			if !isLiteral || keyTakers[i] == nil || !keyTakers[i].MatchString(callee) {
				continue
			}
			found++
			if wording, given := wordingOf(english, key), len(call.Args)-i-1; wording == "" {
				t.Errorf("%s: %q is no key", at, key)
			} else if !call.Ellipsis.IsValid() && given != len(verbs(wording)) {
				t.Errorf("%s: %q is given %d values", at, wording, given)
			}
		}
	})
	if found == 0 {
		t.Fatal("found no keys")
	}
}

func TestEveryWordingIsUsed(t *testing.T) {
	named := map[string]bool{}
	eachNode(t, func(node ast.Node, _ token.Position) {
		if value, ok := literal(node); ok {
			named[value] = true
		}
	})
	// A key may be put together from its group and a term.
	isUsed := func(area, name string) bool {
		key := area + "." + name
		for i, r := range key {
			if (r == '.' || r == '-') && named[key[:i+1]] || r == '.' && i > len(area) && named[key[:i]] {
				return true
			}
		}
		return named[key]
	}
	for _, area := range areas(t) {
		for name := range catalogue(english, area) {
			if !isUsed(area, name) {
				t.Errorf("%s.%s is not used", area, name)
			}
		}
	}
}
