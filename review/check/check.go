// Package check judges a skill's files. It reads nothing else and changes nothing.
package check

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/retro/retro/internal/checklist"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
)

// Name is one of the checks.
type Name string

// The checks.
const (
	Valid      Name = "valid skill"
	Secrets    Name = "secrets"
	Risks      Name = "risky commands"
	Powers     Name = "executables and permissions"
	Links      Name = "links"
	Substance  Name = "substance"
	Duplicates Name = "duplicates"
	Current    Name = "up to date"
	Backtest   Name = "backtest"
	Grounded   Name = "true to the evidence"
)

// Blocks reports whether a failure keeps even a person from approving.
func (n Name) Blocks() bool { return n == Valid || n == Secrets }

// Finding is something that a check found at a line of a file.
type Finding struct {
	Check  Name   `json:"check"`
	File   string `json:"file"`
	Line   int    `json:"line"`
	Detail string `json:"detail"`

	evidence string // what must change for the finding to count as new; empty if it always does
	misleads bool   // an agent that loads the skill acts on it, with nobody asked
}

func (f Finding) String() string { return fmt.Sprintf("%s:%d: %s", f.File, f.Line, f.Detail) }

// Result is one check's verdict on a proposal.
type Result struct {
	Name     Name   `json:"name"`
	Passed   bool   `json:"passed"`
	Blocking bool   `json:"blocking"` // a person cannot approve past it
	Detail   string `json:"detail,omitempty"`
}

// ResultOf makes a result that fails if there is a detail to tell.
func ResultOf(name Name, detail string) Result {
	return Result{Name: name, Passed: detail == "", Blocking: name.Blocks(), Detail: detail}
}

const maxDetails = 5

// Results sums up findings for each check that every proposal gets.
func Results(findings []Finding) (results []Result) {
	for _, name := range []Name{Valid, Secrets, Risks, Powers} {
		var details []string
		for _, f := range findings {
			if f.Check == name && len(details) < maxDetails {
				details = append(details, f.String())
			}
		}
		results = append(results, ResultOf(name, strings.Join(details, "; ")))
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
		return []Finding{{Check: Valid, File: required, Line: 1, Detail: "is missing"}}
	} else if name == checklist.Name {
		return badChecklistTriggers(folder)
	}
	decoded := text.Decode(main.Data)
	doc, err := skill.Parse(decoded)
	if err == nil {
		for _, grant := range doc.Grants() {
			findings = append(findings, Finding{Powers, required, grant.Line, fmt.Sprintf("sets %q", grant.Key), grant.Value, true})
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
		findings = append(findings, Finding{Check: Valid, File: text.Cut(name, 60), Line: 1, Detail: err.Error()})
	}
	if isProgram(name, file) {
		findings = append(findings, Finding{Check: Powers, File: name, Line: 1, Detail: "is executable", evidence: text.Hash(32, string(file.Data))})
	}
	data := text.Decode(file.Data)
	findings = append(findings, secretsIn(name, data)...)
	if !skill.IsText(data) {
		return findings
	}
	content := string(data)
	lines := strings.Split(content, "\n")
	findings = append(findings, risksIn(name, content, lines)...)
	if name == skill.MainFile {
		findings = append(findings, runsOnLoad(lines)...)
	}
	return append(findings, conflictMarkers(name, lines)...)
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
			findings = append(findings, Finding{Powers, skill.MainFile, i + 1, "runs a command when the skill is loaded", command, true})
		}
	}
	return findings
}

func secretsIn(name string, data []byte) (findings []Finding) {
	var secrets []redact.Finding
	if skill.IsText(data) {
		secrets = redact.Find(string(data))
	} else {
		secrets = redact.FindInBinary(data)
	}
	if inName := redact.FindInBinary([]byte(name)); len(inName) > 0 {
		return []Finding{{Check: Secrets, File: redact.Text(name), Line: 1, Detail: "has what looks like a secret in its name (" + inName[0].Kind + ")"}}
	}
	for _, secret := range secrets {
		findings = append(findings, Finding{Check: Secrets, File: name, Line: secret.Line, Detail: "holds what looks like a secret (" + secret.Kind + ")"})
	}
	return findings
}

// FirstSecret returns the first secret in the files, or nil. A revert would not erase one from git.
func FirstSecret(folder skill.Folder) *Finding {
	for _, name := range slices.Sorted(maps.Keys(folder)) {
		if found := secretsIn(name, text.Decode(folder[name].Data)); len(found) > 0 {
			return &found[0]
		}
	}
	return nil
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
	fault := &skill.Error{Line: 1, Reason: err.Error()}
	errors.As(err, &fault)
	return Finding{Check: Valid, File: skill.MainFile, Line: fault.Line, Detail: fault.Reason}
}

// FirstNew returns a finding in a version of a skill that the accepted version does not have, or nil.
// A new or changed file whose triggers bind is such a finding.
func FirstNew(name string, version, accepted skill.Folder) *Finding {
	return cmp.Or(firstNew(Inspect(name, version), name, accepted), newBinding(name, version, accepted))
}

// FirstNewDanger is FirstNew for only what would lead an agent astray as soon as it loads the skill.
func FirstNewDanger(name string, version, accepted skill.Folder) *Finding {
	return firstNew(slices.DeleteFunc(Inspect(name, version), func(f Finding) bool { return !f.misleads }), name, accepted)
}

func firstNew(findings []Finding, name string, accepted skill.Folder) *Finding {
	var known []Finding
	if len(findings) > 0 && len(accepted) > 0 {
		known = Inspect(name, accepted)
	}
	for _, f := range findings {
		same := func(old Finding) bool { return old.File == f.File && old.evidence == f.evidence }
		if f.evidence == "" || !slices.ContainsFunc(known, same) {
			return &f
		}
	}
	return nil
}

// Mend makes a folder's SKILL.md valid in place, and says what it changed.
func Mend(name string, folder skill.Folder) (notes []string, err error) {
	main, found := folder[skill.MainFile]
	if name == checklist.Name {
		return nil, nil
	} else if !found {
		return nil, errors.New("is missing")
	}
	mended, err := skill.MendAs(main.Data, name)
	if err != nil {
		return nil, err
	}
	folder[skill.MainFile] = skill.File{Data: mended.Data, Executable: main.Executable}
	return mended.Notes, nil
}
