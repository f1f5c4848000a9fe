package snapshot

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/trigger"
)

// Rules lie in one file for each kind of trigger, a line each, so that an event reads only those that can fire on it.
// What they say lies apart, and is read only when one fires.

const lessonsFile = "lessons.triggers"

func rulesFile(kind trigger.Kind) string { return string(kind) + ".triggers" }

// RuleName is what a skill or checklist is called in rules, and so in the state of sessions, which a purge does not rewrite.
func RuleName(name string) string {
	if strings.Contains(name, "/") {
		return checklistMark + text.Hash(12, name)
	}
	return text.Hash(12, name)
}

const checklistMark = "/"

// IsChecklist reports whether a rule is that of a checklist.
func IsChecklist(rule trigger.Rule) bool { return strings.HasPrefix(rule.Name, checklistMark) }

// Lesson is what an agent is given when a rule fires.
type Lesson struct {
	Name string `json:"name"`
	Text string `json:"text"`
	File string `json:"file,omitempty"` // from retro's root; set if Text is only a description
	// Signature is set if retro wrote it for a failure, whose hint would say the same again.
	Signature string `json:"signature,omitempty"`
}

// A skill with an unreviewed edit has two lessons: its rules that bind speak in the words that were reviewed.
func lessonKey(rule trigger.Rule) string { return fmt.Sprintf("\n%s %t\t", rule.Name, rule.Binds()) }

// TriggerFiles gathers the files that hold rules and their lessons, by name. With no rule there is none.
type TriggerFiles map[string][]byte

// Add puts in a lesson's rules, for a scope except some projects.
func (f TriggerFiles) Add(lesson Lesson, rules []trigger.Rule, scope string, except []string) {
	var excepted []string
	for _, id := range except {
		excepted = append(excepted, ScopeKey(id))
	}
	worded := map[string]bool{}
	for _, rule := range rules {
		file := rulesFile(rule.Kind)
		f[file] = fmt.Appendf(f[file], "%s\t%s\t%s\t%s\t%s\n", ScopeKey(scope), strings.Join(excepted, " "), rule.Name, rule.Then, rule.Text)
		if key := lessonKey(rule); !worded[key] {
			encoded, _ := json.Marshal(lesson) // plain data
			f[lessonsFile], worded[key] = append(append(f[lessonsFile], key...), encoded...), true
		}
	}
}

// ScopeKey is what a scope is called in rules.
func ScopeKey(scope string) string { return text.Hash(12, scope) }

// ScopeKeys returns the scopes whose rules hold in a project: its own, and that of its folder, which was the project until it got an origin.
func (o Overview) ScopeKeys(p project.Project) []string {
	return []string{ScopeKey(o.Resolve(p.ID)), ScopeKey(project.MainCheckout(redact.Home(p.Dir)))}
}

// ReadRules returns every project's rules of those kinds, since a call may act in any.
func ReadRules(root home.Root, kinds ...trigger.Kind) (rules []trigger.Rule, err error) {
	everywhere := ScopeKey(Global)
	for _, kind := range kinds {
		data, err := os.ReadFile(root.State("snapshot", rulesFile(kind)))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		rules = slices.Grow(rules, bytes.Count(data, []byte("\n")))
		for line := range strings.Lines(string(data)) {
			scope, line, _ := strings.Cut(line, "\t")
			except, line, _ := strings.Cut(line, "\t")
			name, line, _ := strings.Cut(line, "\t")
			then, line, _ := strings.Cut(line, "\t")
			wanted, isWhole := strings.CutSuffix(line, "\n")
			if !isWhole {
				return nil, fmt.Errorf("the snapshot's %s is spoilt", rulesFile(kind))
			}
			if scope == everywhere {
				scope = ""
			}
			rules = append(rules, trigger.Rule{Name: name, Trigger: trigger.Trigger{Kind: kind, Text: wanted}, Then: trigger.Action(then), Scope: scope, Except: except})
		}
	}
	return rules, nil
}

// Lessons returns a function that finds a rule's lesson. It reads the file on first use.
func Lessons(root home.Root) func(trigger.Rule) (Lesson, error) {
	read := sync.OnceValues(func() ([]byte, error) { return os.ReadFile(root.State("snapshot", lessonsFile)) })
	return func(rule trigger.Rule) (lesson Lesson, err error) {
		data, err := read()
		if err != nil {
			return lesson, err
		}
		_, rest, _ := bytes.Cut(data, []byte(lessonKey(rule)))
		encoded, _, _ := bytes.Cut(rest, []byte("\n"))
		if err := json.Unmarshal(encoded, &lesson); err != nil {
			return lesson, fmt.Errorf("the snapshot has no lesson for a %s trigger: %w", rule.Kind, err)
		}
		return lesson, nil
	}
}
