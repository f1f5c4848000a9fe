package review

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	mdtext "github.com/yuin/goldmark/text"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/skillgen"
	"github.com/retro/retro/skillgen/action"
)

// The checks. Only the first two block a person's approval.
const (
	CheckValid      = "valid skill"
	CheckSecrets    = "secrets"
	CheckRisks      = "risky commands"
	CheckPowers     = "executables and permissions"
	CheckLinks      = "links"
	CheckSubstance  = "substance"
	CheckDuplicates = "duplicates"
	CheckCurrent    = "up to date"
)

// Finding is something that a check found at a line of a file.
type Finding struct {
	Check  string `json:"check"`
	File   string `json:"file"`
	Line   int    `json:"line"`
	Detail string `json:"detail"`

	evidence string // what must change for the finding to count as new
}

func (f Finding) String() string { return fmt.Sprintf("%s:%d: %s", f.File, f.Line, f.Detail) }

// Check is one check's result.
type Check struct {
	Name     string `json:"name"`
	Passed   bool   `json:"passed"`
	Blocking bool   `json:"blocking"` // a person cannot approve past it
	Detail   string `json:"detail,omitempty"`
}

func firstFailure(checks []Check) *Check {
	if at := slices.IndexFunc(checks, func(c Check) bool { return !c.Passed }); at >= 0 {
		return &checks[at]
	}
	return nil
}

func isText(data []byte) bool { return bytes.IndexByte(data[:min(len(data), 8000)], 0) < 0 }

const scriptExtensions = ".sh .bash .zsh .fish .ps1 .psm1 .bat .cmd .exe .dll .so .py .js .mjs .cjs .ts .rb .pl .php .vbs .jar"

// Inspect runs the checks that need only a skill's files.
func Inspect(name string, folder skill.Folder) []Finding {
	findings := inspectHeader(name, folder)
	for _, file := range slices.Sorted(maps.Keys(folder)) {
		data := folder[file].Data
		add := func(check string, line int, detail, evidence string) {
			findings = append(findings, Finding{check, file, line, detail, evidence})
		}
		if folder[file].Executable || bytes.HasPrefix(data, []byte("#!")) || pattern.OneOf(strings.ToLower(path.Ext(file)), scriptExtensions) || pattern.OneOf(path.Base(file), ".mcp.json hooks.json plugin.json") {
			add(CheckPowers, 1, "is executable", text.Hash(32, string(data)))
		}
		if data = text.Decode(data); !isText(data) {
			continue
		}
		content := string(data)
		lines := strings.Split(content, "\n")
		for _, secret := range redact.Find(content) {
			add(CheckSecrets, secret.Line, "holds what looks like a secret ("+secret.Kind+")", "")
		}
		for _, risk := range action.Risks(content) {
			add(CheckRisks, risk.Line, risk.What+": "+text.Cut(text.OneLine(redact.Text(risk.Text)), 60), lines[risk.Line-1])
		}
		fenced := false
		for i, line := range lines {
			fenced = fenced != strings.HasPrefix(line, "```")
			if file == skill.MainFile && (strings.Contains(line, "!`") && pattern.Get("(?:^|\\s)!`").MatchString(line) || strings.HasPrefix(line, "```!")) {
				add(CheckPowers, i+1, "runs a command when the skill is loaded", strings.Join(lines[i:min(i+3, len(lines))], "\n"))
			}
			if strings.HasPrefix(line, "<<<<<<< ours") || file == skill.MainFile && !fenced && strings.HasPrefix(line, "<<<<<<< ") {
				add(CheckValid, i+1, "has an unsettled conflict", "")
			}
		}
	}
	return findings
}

func inspectHeader(name string, folder skill.Folder) (findings []Finding) {
	required := MainFile(name)
	main, found := folder[required]
	if !found {
		return []Finding{{Check: CheckValid, File: required, Line: 1, Detail: "is missing"}}
	} else if name == Checklists {
		return nil
	}
	doc, err := skill.Parse(main.Data)
	if err == nil {
		for _, grant := range doc.Grants() {
			findings = append(findings, Finding{CheckPowers, required, grant.Line, fmt.Sprintf("sets %q", grant.Key), grant.Value})
		}
		err = doc.Validate(name)
	}
	if err != nil {
		findings = append(findings, FindingOf(err))
	}
	return findings
}

// FindingOf turns a fault in SKILL.md into a finding.
func FindingOf(err error) Finding {
	fault := &skill.Error{Line: 1, Reason: err.Error()}
	errors.As(err, &fault)
	return Finding{Check: CheckValid, File: skill.MainFile, Line: fault.Line, Detail: fault.Reason}
}

// BrokenLinks lists the relative links in a skill's Markdown for which exists is false.
func BrokenLinks(folder skill.Folder, exists func(path string) bool) (findings []Finding) {
	for _, file := range slices.Sorted(maps.Keys(folder)) {
		source := text.Decode(folder[file].Data)
		if !strings.EqualFold(path.Ext(file), ".md") || len(source) > 1<<20 || !bytes.Contains(source, []byte("]")) {
			continue
		}
		_ = ast.Walk(goldmark.DefaultParser().Parse(mdtext.NewReader(source)), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
			var target []byte
			switch link := n.(type) {
			case *ast.Link:
				target = link.Destination
			case *ast.Image:
				target = link.Destination
			}
			if u, err := url.Parse(string(target)); entering && err == nil && u.Scheme == "" && u.Host == "" && u.Path != "" && u.Path[0] != '/' && !exists(path.Join(path.Dir(file), u.Path)) {
				line := 1 + bytes.Count(source[:max(n.Pos(), 0)], []byte("\n"))
				findings = append(findings, Finding{Check: CheckLinks, File: file, Line: line, Detail: fmt.Sprintf("links to %q, which does not exist", u.Path)})
			}
			return ast.WalkContinue, nil
		})
	}
	return findings
}

// Checks returns each check's result for a proposal.
func (s *Store) Checks(p *Proposal) []Check {
	if p.Tree.IsZero() {
		return []Check{}
	}
	folder, err := s.git.Folder(p.Tree)
	findings := Inspect(p.Name, folder)
	if err != nil {
		findings = append(findings, FindingOf(err))
	}
	var checks []Check
	for _, name := range []string{CheckValid, CheckSecrets, CheckRisks, CheckPowers} {
		var details []string
		for _, f := range findings {
			if f.Check == name && len(details) < 5 {
				details = append(details, f.String())
			}
		}
		checks = append(checks, Check{name, details == nil, name == CheckValid || name == CheckSecrets, strings.Join(details, "; ")})
	}
	if s.outdated(p) {
		checks = append(checks, Check{CheckCurrent, false, false, outdatedDetail})
	}
	if doc, err := skill.Parse(folder[skill.MainFile].Data); err == nil && p.Origin == Machine {
		commands := codeSpans(doc.Description)
		thin, twin := "", s.twin(p, commands)
		if len(commands) == 0 || utf8.RuneCountInString(doc.Body) < 40 {
			thin = "it names no command to run"
		}
		checks = append(checks, Check{CheckSubstance, thin == "", false, thin}, Check{CheckDuplicates, twin == "", false, twin})
	}
	return checks
}

func codeSpans(description string) (spans []string) {
	description = pattern.Get(`\(.*?\)[:,]|（.*?）`).ReplaceAllString(description, "")
	for i, part := range strings.Split(description, "`") {
		if i%2 == 1 {
			spans = append(spans, strings.TrimSuffix(part, " …"))
		}
	}
	return spans
}

// maxTwinReads bounds how many hand-written skills are read in search of a duplicate.
const maxTwinReads = 100

// twin names a live skill that already tells the same project all of these commands.
func (s *Store) twin(p *Proposal, commands []string) string {
	var twins []string
	var written []*Skill
	mentions := func(content string) bool {
		return len(commands) > 0 && !slices.ContainsFunc(commands, func(command string) bool { return !strings.Contains(content, command) })
	}
	for _, sk := range s.Skills {
		switch {
		case !sk.Live() || sk.Name == p.Name || sk.Name == Checklists || sk.Scope != skillgen.Global && s.Resolve(sk.Scope) != p.Scope || skillgen.SameLesson(sk.Lesson, p.Lesson):
		case sk.Lesson == "":
			written = append(written, sk)
		case mentions(sk.Description) && slices.Equal(codeSpans(sk.Description), commands):
			twins = append(twins, sk.Name)
		}
	}
	for _, sk := range written {
		if mentions(sk.Description) || len(written) <= maxTwinReads && mentions(string(s.git.Blob(s.git.Lookup(sk.Tree, skill.MainFile).Hash))) {
			twins = append(twins, sk.Name)
		}
	}
	if twins == nil {
		return ""
	}
	return slices.MinFunc(twins, cmp.Compare) + " already says this"
}
