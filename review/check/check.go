// Package check judges a skill's files. It reads nothing else and changes nothing.
package check

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/retro/retro/internal/checklist"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
)

// Name is one of the checks.
type Name string

// The checks.
const (
	Valid       Name = "valid skill"
	Secrets     Name = "secrets"
	Risks       Name = "risky commands"
	Powers      Name = "executables and permissions"
	Links       Name = "links"
	Portability Name = "portability"
	Substance   Name = "substance"
	Duplicates  Name = "duplicates"
	Current     Name = "up to date"
	OnDisk      Name = "files on disk"
	Backtest    Name = "backtest"
	Grounded    Name = "true to the evidence"
)

// Finding is something that a check found at a line of a file.
type Finding struct {
	Check  Name       `json:"check"`
	File   string     `json:"file"`
	Line   int        `json:"line"`
	Detail words.Text `json:"detail"`

	risk     string // the kind of a risky command
	evidence string // what must change for the finding to count as new; empty if it always does
	misleads bool   // an agent that loads the skill acts on it, with nobody asked
	doubtful bool   // it looks like a secret, and may as well be an example
}

// Blocks reports whether a finding keeps even a person from approving.
func (f Finding) Blocks() bool { return f.Check == Valid || f.Check == Secrets && !f.doubtful }

const idLength = 12

// ID names a finding by what was found, so it outlasts edits to other lines.
func (f Finding) ID() string {
	if f.Check == Secrets || f.Check == Portability {
		return text.Hash(idLength, string(f.Check), f.evidence) // however it is worded
	}
	return text.Hash(idLength, string(f.Check), f.File, f.Detail.En, f.evidence)
}

// IDIn tells like findings in different skills apart. A secret's line is the same wherever it stands.
func (f Finding) IDIn(name string) string {
	if f.Check == Secrets {
		return f.ID()
	}
	return text.Hash(idLength, name, f.ID())
}

// IDs lists the findings' IDs, each once.
func IDs(findings []Finding) (ids []string) {
	for _, f := range findings {
		if id := f.ID(); !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// IsID reports whether s has the form of a finding's ID.
func IsID(s string) bool { return len(s) == idLength && strings.Trim(s, "0123456789abcdef") == "" }

func (f Finding) String() string { return f.Wording().En }

// Wording is the finding, with its place, in each language.
func (f Finding) Wording() words.Text { return words.Format("%s:%d: %s", f.File, f.Line, f.Detail) }

// Result is one check's verdict on a proposal.
type Result struct {
	Name     Name       `json:"name"`
	Passed   bool       `json:"passed"`
	Blocking bool       `json:"blocking"` // a person cannot approve past it
	Detail   words.Text `json:"detail,omitzero"`
}

// ResultOf makes a result that fails if there is a detail to tell.
func ResultOf(name Name, detail words.Text) Result {
	return Result{Name: name, Passed: detail.IsZero(), Blocking: name == Valid || name == Secrets, Detail: detail}
}

const maxDetails = 5

// Results sums up findings for each check that every proposal gets.
func Results(findings []Finding) (results []Result) {
	for _, name := range []Name{Valid, Secrets, Risks, Powers} {
		var blocking, others []words.Text
		for _, f := range findings {
			if f.Check == name && f.Blocks() {
				blocking = append(blocking, f.Wording())
			} else if f.Check == name {
				others = append(others, f.Wording())
			}
		}
		details := slices.Concat(blocking, others)
		if len(details) > maxDetails {
			details = append(details[:maxDetails], words.Of("check.more", len(details)-maxDetails))
		}
		result := ResultOf(name, words.Clauses(details...))
		result.Blocking = result.Blocking && (result.Passed || blocking != nil)
		results = append(results, result)
	}
	return results
}

// MainFile names the file that a skill must have, and that an editor opens.
func MainFile(name string) string {
	if name == checklist.Name {
		return checklist.IndexFile
	}
	return skill.MainFile
}

// Inspect runs the checks that need only a skill's files.
func Inspect(name string, folder skill.Folder) []Finding {
	findings := Header(name, folder)
	for _, file := range slices.Sorted(maps.Keys(folder)) {
		findings = append(findings, inspectFile(file, folder[file])...)
	}
	return findings
}

// Header checks the main file's front matter.
func Header(name string, folder skill.Folder) (findings []Finding) {
	required := MainFile(name)
	main, found := folder[required]
	if !found {
		return []Finding{{Check: Valid, File: required, Line: 1, Detail: words.Of("check.missing")}}
	} else if name == checklist.Name {
		return badChecklistTriggers(folder)
	}
	decoded := text.Decode(main.Data)
	doc, err := skill.Parse(decoded)
	if err == nil {
		for _, grant := range doc.Grants() {
			findings = append(findings, Finding{Check: Powers, File: required, Line: grant.Line, Detail: words.Of("check.sets", grant.Key), evidence: grant.Value, misleads: true})
		}
	}
	if err == nil && !bytes.Equal(decoded, main.Data) {
		_, err = skill.Parse(main.Data) // as saved, which is how hosts read it
	}
	if err == nil {
		err = doc.Validate(name)
	}
	if err != nil {
		findings = append(findings, FindingOf(err))
	}
	return findings
}

func inspectFile(name string, file skill.File) (findings []Finding) {
	if err := skill.Portable(name); err != nil {
		findings = append(findings, Finding{Check: Valid, File: text.Cut(name, 60), Line: 1, Detail: words.From(err)})
	}
	if isProgram(name, file) {
		findings = append(findings, Finding{Check: Powers, File: name, Line: 1, Detail: words.Of("check.executable"), evidence: text.Hash(32, string(file.Data))})
	}
	data := text.Decode(file.Data)
	content := searchable(data)
	findings = append(findings, secretsIn(name, data, content)...)
	if content == nil {
		return findings
	}
	lines := strings.Split(content.Raw, "\n")
	findings = append(findings, risksIn(name, content, lines)...)
	if name == skill.MainFile {
		findings = append(findings, runsOnLoad(lines)...)
	}
	return append(findings, conflictMarkers(name, lines)...)
}

// searchable prepares a file once for every check. It is nil for one that is no text.
func searchable(data []byte) *pattern.Text {
	if !skill.IsText(data) {
		return nil
	}
	return pattern.NewText(string(data))
}

const (
	programExtensions = ".sh .bash .zsh .fish .ps1 .psm1 .bat .cmd .exe .dll .so .py .js .mjs .cjs .ts .rb .pl .php .vbs .jar"
	hostConfigs       = ".mcp.json hooks.json plugin.json"
)

func isProgram(name string, file skill.File) bool {
	namedAsOne := pattern.OneOf(strings.ToLower(path.Ext(name)), programExtensions) || pattern.OneOf(path.Base(name), hostConfigs)
	return file.Executable || bytes.HasPrefix(file.Data, []byte("#!")) || namedAsOne
}

func runsOnLoad(lines []string) (findings []Finding) {
	for i, line := range lines {
		inline := strings.Contains(line, "!`") && pattern.Get("(?:^|\\s)!`").MatchString(line)
		if inline || strings.HasPrefix(line, "```!") {
			command := strings.Join(lines[i:min(i+3, len(lines))], "\n")
			findings = append(findings, Finding{Check: Powers, File: skill.MainFile, Line: i + 1, Detail: words.Of("check.runs-command-when-skill"), evidence: command, misleads: true})
		}
	}
	return findings
}

// FirstOf returns the first finding of one check, or nil.
func FirstOf(name Name, findings []Finding) *Finding {
	if at := slices.IndexFunc(findings, func(f Finding) bool { return f.Check == name }); at >= 0 {
		return &findings[at]
	}
	return nil
}

// FindingOf turns a fault in SKILL.md into a finding.
func FindingOf(err error) Finding {
	fault := &skill.Error{Line: 1, Reason: err}
	errors.As(err, &fault)
	return Finding{Check: Valid, File: skill.MainFile, Line: fault.Line, Detail: words.From(fault.Reason)}
}

// FirstNew returns a finding in a version of a skill that the accepted version does not have, or nil.
// A new or changed file whose triggers bind is such a finding.
func FirstNew(name string, version, accepted skill.Folder) *Finding {
	return cmp.Or(firstNew(Inspect(name, version), name, accepted), newBinding(name, version, accepted))
}

func firstNew(findings []Finding, name string, accepted skill.Folder) *Finding {
	var known []string
	if len(findings) > 0 && len(accepted) > 0 {
		known = keysOf(Inspect(name, accepted))
	}
	return firstBeyond(findings, known)
}

func firstBeyond(findings []Finding, knownKeys []string) *Finding {
	for _, f := range findings {
		if f.evidence == "" || f.Blocks() || !slices.Contains(knownKeys, f.key()) {
			return &f
		}
	}
	return nil
}

// Mend makes a folder's SKILL.md valid in place, and says what it changed.
func Mend(name string, folder skill.Folder) (notes []words.Text, err error) {
	main, found := folder[skill.MainFile]
	if name == checklist.Name {
		return nil, nil
	} else if !found {
		return nil, words.Error("check.missing")
	}
	mended, err := skill.MendAs(main.Data, name)
	if err != nil {
		return nil, err
	}
	folder[skill.MainFile] = skill.File{Data: mended.Data, Executable: main.Executable}
	return mended.Notes, nil
}
