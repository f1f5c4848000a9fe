package hooks

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/checklist"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/snapshot"
	"github.com/retro/retro/internal/trigger"
)

// This file feeds a session's moments to the matcher.

// Agent is the part in triggers of a session's own agent, or of one subagent.
type Agent struct {
	trigger.State
	Sequel
}

// mainAgent is the id of the agent that the user talks to.
const mainAgent = ""

func (s *session) agent(id string) *Agent {
	if s.Agents[id] == nil {
		if s.Agents == nil {
			s.Agents = map[string]*Agent{}
		}
		s.Agents[id] = &Agent{}
	}
	return s.Agents[id]
}

// rules returns the rules of those kinds in every project.
func (s *session) rules(kinds ...trigger.Kind) ([]trigger.Rule, error) {
	rules, err := snapshot.ReadRules(s.root, kinds...)
	if len(rules) > 0 && s.overview == nil {
		overview, err := snapshot.ReadOverview(s.root)
		if err != nil {
			return nil, err
		}
		s.overview = &overview
	}
	outside := checklist.Outside(s.settings.ChecklistDir)
	if outside == nil {
		return rules, err
	}
	// Nobody reviews a folder outside the store, so its checklists only tell.
	rules, s.outsideLessons = slices.DeleteFunc(rules, snapshot.IsChecklist), map[string]snapshot.Lesson{}
	triggered, _ := outside.Triggered() // doctor tells of faults
	for _, t := range triggered {
		name, lesson := snapshot.RuleName(t.Name), snapshot.Lesson{Name: t.Name, Text: t.Text}
		if t.File != "" {
			lesson.File = filepath.Join(outside.Dir, t.File)
		}
		s.outsideLessons[name] = lesson
		for _, rule := range trigger.Advisory(t.Rules(name)) {
			if slices.Contains(kinds, rule.Kind) {
				rules = append(rules, rule)
			}
		}
	}
	return rules, err
}

// projects serves the rules that have been read.
func (s *session) projects() *host.Projects {
	own := project.Project{ID: s.Project.ID, Dir: filepath.ToSlash(home.Expand(s.Project.Dir))}
	return &host.Projects{Own: own, ScopesOf: cmp.Or(s.overview, &snapshot.Overview{}).ScopeKeys}
}

// announce tells a plugin at which moments it must wait for retro. A command hook is run at all of them.
func (s *session) announce(reply *host.Reply) error {
	if s.host.Channel != host.Plugin {
		return nil
	}
	reply.Guarded = s.guarded() || s.SkillsWithheld
	rules, err := s.rules(trigger.Run, trigger.Read, trigger.Edit, trigger.Finish)
	for _, rule := range rules {
		if rule.Kind == trigger.Finish {
			reply.ChecksFinish = true
		} else {
			reply.Guarded = true
		}
	}
	return err
}

func (s *session) triggerOnPrompt(e host.Event, reply *host.Reply) error {
	rules, err := s.rules(trigger.Prompt)
	if len(rules) == 0 || e.Automatic {
		return err
	}
	projects := s.projects()
	own := trigger.Project{Scopes: projects.ScopesOf(projects.Own)}
	if rules = slices.DeleteFunc(rules, func(rule trigger.Rule) bool { return !rule.HoldsIn(own) }); len(rules) == 0 {
		return nil
	}
	return s.deliver(s.agent(s.place.Agent).Prompt(rules, e.Prompt), reply)
}

func (s *session) triggerBeforeCall(e host.Event, reply *host.Reply) error {
	rules, err := s.rules(trigger.Run, trigger.Read, trigger.Edit)
	if len(rules) == 0 {
		return err
	}
	agent := s.agent(s.place.Agent)
	e.Starting.Agent = s.place.Agent
	call := s.Trails.Placed(e.Starting).ForTriggers(s.projects())
	firings := agent.BeforeCall(rules, call)
	s.followDenials(e, call, firings)
	return s.deliver(firings, reply)
}

func (s *session) triggerAfterCalls(calls []finishedCall, reply *host.Reply) error {
	if len(calls) == 0 {
		return nil
	}
	kinds := []trigger.Kind{trigger.Finish}
	if slices.ContainsFunc(calls, func(c finishedCall) bool { return c.result.Failed() || c.result.ExitHidden }) {
		kinds = append(kinds, trigger.Error)
	}
	rules, err := s.rules(kinds...)
	if len(rules) == 0 {
		return err
	}
	var firings []trigger.Firing
	projects := s.projects()
	for _, c := range calls {
		call := c.ForTriggers(projects)
		firings = append(firings, s.agent(s.place.Agent).AfterCall(rules, call, c.result)...)
		if s.place.Agent != mainAgent { // what a subagent changes and checks is part of the user's turn too
			s.agent(mainAgent).Track(rules, call, c.result)
		}
	}
	s.followChecks(rules)
	return s.deliver(firings, reply)
}

func (s *session) triggerBeforeFinish(reply *host.Reply) error {
	agent := s.Agents[s.place.Agent]
	if agent == nil || len(agent.Checks) == 0 {
		return nil
	}
	rules, err := s.rules(trigger.Finish)
	if err != nil {
		return err
	}
	s.noteObeyed(agent, rules)
	return s.deliver(agent.BeforeFinish(rules), reply)
}

// forgetTurn drops what the last turn owed.
func (s *session) forgetTurn() {
	s.settleDenials()
	if agent := s.Agents[s.place.Agent]; agent != nil {
		agent.BeginTurn()
		agent.SentBackBy = nil
	}
}

// retireSubagent keeps the state of a long session small.
func (s *session) retireSubagent() {
	if s.place.Agent != mainAgent {
		delete(s.Agents, s.place.Agent)
	}
}
