package distill

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/skillgen"
	"github.com/retro/retro/skillgen/classify"
	"github.com/retro/retro/skillgen/step"
)

// episode is a failed call with the attempts that followed it.
type episode struct {
	mark
	topic         string // equal for failures that one lesson would prevent
	problem       *classify.Problem
	head, subject string
	tool, system  string
	call, file    string
	cause, output string
	attempts      []attempt
	// cured is true if the last attempt is the same kind of call, and worked.
	cured     bool
	callsSeen int
}

type attempt struct {
	call, cause string
	ending      ending
	isEdit      bool
}

// ending is the key of the words that say how an attempt ended.
type ending string

const (
	worked      ending = "distill.worked"
	failedAgain ending = "distill.failed-again"
	failed      ending = "distill.failed"
	refused     ending = "distill.refused"
	unknown     ending = "distill.unknown"
)

const (
	followedCalls = 12
	maxAttempts   = 5
	maxOpen       = 8
)

func (r *Reader) openEpisodes(c call) {
	for i, f := range append([]*event.Failure{c.Failure}, c.Failure.Also...) {
		problem := classify.ProblemByID(f.Problem)
		if weightOf(problem) == 0 {
			continue
		}
		e := &episode{
			mark: c.mark, topic: topicOf(c, f, problem), problem: problem, head: strings.Clone(f.Head), subject: strings.Clone(f.Subject),
			tool: strings.Clone(c.Tool), system: f.OS, call: c.shownFor(problem), file: c.file, cause: r.fromTop(f.Cause),
		}
		if problem.ID != classify.LintRule {
			e.output = r.fromTop(f.Error)
		}
		r.transcript.episodes = appendLatest(r.transcript.episodes, e, maxEpisodes)
		if i == 0 {
			r.open[c.Agent] = appendLatest(r.open[c.Agent], e, maxOpen)
		}
	}
}

// shownFor gives the names and types of a call's arguments, where those are what a tool refused.
func (c call) shownFor(problem *classify.Problem) string {
	if isOtherWay := c.Line != nil && c.Failure == nil; problem.Is(classify.OfParameters) && c.Shape != "" && !isOtherWay {
		return text.Cut(string(c.Shape), maxCommandBytes)
	}
	return c.shown
}

// topicOf splits the signatures that lump unrelated things together: a slip or a refusal teaches only if the same one recurs.
func topicOf(c call, f *event.Failure, problem *classify.Problem) string {
	switch {
	case problem.Class == classify.Lesson || problem.Class == classify.Own:
		return f.Signature
	case problem.ID == classify.Probe:
		return f.Signature + "|" + c.Command
	case c.file != "":
		return f.Signature + "|" + c.file
	case problem.Category == "not-found" && f.Cause != "":
		return f.Signature + "|" + f.Cause
	}
	return f.Signature + "|" + cmp.Or(f.Head, c.Tool)
}

// follow adds a call to the episodes that it may be an attempt at.
func (r *Reader) follow(c call) {
	if len(r.open[c.Agent]) == 0 {
		return
	}
	r.open[c.Agent] = slices.DeleteFunc(r.open[c.Agent], func(e *episode) bool {
		if e.callsSeen++; e.isAttempt(c) {
			e.add(r.attemptOf(c, e))
			e.cured = e.isRetry(c) && c.Failure == nil && !c.unfinished
		}
		return e.cured || e.callsSeen >= followedCalls
	})
}

// isRetry reports whether the call is of the kind that failed.
func (e *episode) isRetry(c call) bool {
	if e.tool == event.Read {
		stem := func(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }
		return c.Tool == e.tool && (step.Similar(stem(c.file), stem(e.file)) || path.Dir(c.file) == path.Dir(e.file))
	} else if e.tool != event.Shell {
		return c.Tool == e.tool
	}
	return slices.ContainsFunc(c.steps, func(s step.Step) bool { return s.Name == e.head })
}

// isAttempt leaves out the reading and searching in between, but for the very next command, which is often the other way to do it.
func (e *episode) isAttempt(c call) bool {
	if e.isRetry(c) {
		return true
	}
	comesNext := e.callsSeen <= 2 && len(e.attempts) == 0
	if e.tool != event.Shell {
		return comesNext && c.Line != nil
	}
	return c.changesFile() || slices.ContainsFunc(c.steps, step.Step.Acts) || comesNext && c.Line != nil
}

func (r *Reader) attemptOf(c call, e *episode) attempt {
	a := attempt{call: c.shownFor(e.problem), ending: worked, isEdit: c.changesFile()}
	switch {
	case c.refused:
		a.ending = refused
	case c.Failure != nil && strings.HasPrefix(e.topic, c.Failure.Signature):
		a.ending = failedAgain
	case c.Failure != nil:
		a.ending, a.cause = failed, text.Cut(text.OneLine(r.fromTop(cmp.Or(c.Failure.Cause, string(c.Failure.Problem)))), maxErrorLine)
	case c.unfinished || c.Line != nil && !c.isProven():
		a.ending = unknown
	}
	return a
}

// isProven is false if a pipe or the host kept back how a command that matters ended.
func (c call) isProven() bool {
	return c.Proof != event.NoProof && !slices.ContainsFunc(c.steps, func(s step.Step) bool { return s.Acts() && !s.Piped && !s.Worked })
}

// seemsToWork reports whether the attempt is a command or tool call that showed no error.
func (a attempt) seemsToWork() bool { return !a.isEdit && (a.ending == worked || a.ending == unknown) }

// add keeps the first attempts and the last, and one of a run of edits or of the same call.
func (e *episode) add(a attempt) {
	if n := len(e.attempts); n > 0 && (a == e.attempts[n-1] || a.isEdit && e.attempts[n-1].isEdit) {
		return
	}
	e.attempts = append(e.attempts[:min(len(e.attempts), maxAttempts-1)], a)
}

// symptom is what the rules make of the failure. It is all that is known of one whose output may quote a file or a person.
func (e *episode) symptom(lang text.Lang) string {
	var p skillgen.Pitfall
	p.Problem, p.Subject = e.problem.ID, e.subject
	return p.Symptom(lang)
}

// telling returns the attempts worth showing. With no retry that worked, the agent soon went on to other things.
func (e *episode) telling() []attempt {
	if e.cured {
		return e.attempts
	}
	const mostUncured = 3
	shown := e.attempts[:min(len(e.attempts), mostUncured)]
	if at := slices.IndexFunc(shown, attempt.seemsToWork); at >= 0 {
		shown = shown[:min(len(shown), at+2)]
	}
	for len(shown) > 0 && shown[len(shown)-1].isEdit {
		shown = shown[:len(shown)-1]
	}
	return shown
}

// showsCure reports whether something other than the failed command, or an edit of the code, then worked.
func (e *episode) showsCure() bool {
	return slices.ContainsFunc(e.attempts, func(a attempt) bool { return a.seemsToWork() && a.call != e.call })
}
