package safety

import (
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/skillgen/action"
)

// A repository can name its own lint rules, and a list of names can be a list of orders. So only these are told unreviewed.
const (
	// lintCode is a number behind one or two letters, or behind one of Ruff's longer prefixes.
	lintCode = `^(?:[A-Z]{1,2}|ANN|ARG|BLE|COM|DTZ|ERA|EXE|FBT|FURB|ICN|INP|ISC|LOG|NPY|PERF|PGH|PIE|PL[CERW]|PTH|PYI|RET|RSE|RUF|SIM|SLF|TCH|TID|TRY)\d{3,4}$`
	// goLinters are golangci-lint's, which reports the linter and not its rule.
	goLinters = "arangolint asasalint asciicheck bidichk bodyclose canonicalheader clickhouselint containedctx contextcheck copyloopvar cyclop decorder " +
		"depguard dogsled dupl dupword durationcheck embeddedstructfieldcheck err113 errcheck errchkjson errname errorlint exhaustive exhaustruct exptostd " +
		"fatcontext forbidigo forcetypeassert funcorder funlen ginkgolinter gocheckcompilerdirectives gochecknoglobals gochecknoinits gochecksumtype gocognit " +
		"goconst gocritic gocyclo godoclint godot godox goheader gomoddirectives gomodguard goprintffuncname gosec gosimple gosmopolitan govet grouper iface " +
		"importas inamedparam ineffassign interfacebloat intrange iotamixing ireturn lll loggercheck maintidx makezero mirror misspell mnd modernize musttag " +
		"nakedret nestif nilerr nilnesserr nilnil nlreturn noctx noinlineerr nolintlint nonamedreturns nosprintfhostport paralleltest perfsprint prealloc " +
		"predeclared promlinter protogetter reassign recvcheck revive rowserrcheck sloglint spancheck sqlclosecheck staticcheck stylecheck tagalign tagliatelle " +
		"testableexamples testifylint testpackage thelper tparallel unconvert unparam unqueryvet unused usestdlibvars usetesting varnamelen wastedassign " +
		"whitespace wrapcheck wsl zerologlint"
	// syntaxWords speak only of how code is written. None names a command, a file, a check or a secret, so in no order do they ask for anything else.
	syntaxWords = "no use prefer consistent max sort order naming convention style layout lint typescript eslint @typescript react jsx hooks vue " +
		"unused undef undefined undeclared unreachable unnecessary needless useless redundant duplicate duplicates empty explicit implicit inferrable " +
		"exhaustive floating misused nested collapsible shadow non null nullish optional trailing any array arrow assertion async await block braces " +
		"camelcase case chain class comma complexity console const curly dependencies deps else eqeqeq expressions function if import imports indent len length " +
		"line lines literal literals loop param parameter parameters params promises quotes return semi space spaces string template ternary type types " +
		"var variable variables vars"
)

// JudgeLintRule passes a rule's name only if it cannot be an order, alone or beside others that pass.
func JudgeLintRule(name string) Hold {
	isAboutSyntax := all(action.WordsIn(name), func(word string) bool { return pattern.OneOf(word, syntaxWords) })
	return when(!matches(name, lintCode) && !pattern.OneOf(name, goLinters) && !isAboutSyntax, ChosenName)
}
