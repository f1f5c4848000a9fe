package setup

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/templates"
)

// LearnSkill is the skill with which a user has the agent propose what it has just learned.
const LearnSkill = "retro-learn"

// sealOpening starts the last line of retro's own SKILL.md, whose hash shows that nobody has edited it.
const sealOpening = "\n<!-- Added by \"retro install\": "

func sealed(content []byte) []byte {
	return slices.Concat(content, []byte(sealOpening+text.Hash(12, string(content))+" -->\n"))
}

func hasIntactSeal(path string) bool {
	data, _ := files.ReadLimited(path, skill.MaxFileBytes)
	content, _, _ := bytes.Cut(data, []byte(sealOpening))
	return bytes.Equal(data, sealed(content))
}

// IsVacant reports whether there is no folder, or the empty one that a killed install leaves.
func IsVacant(folder string) bool {
	info, err := os.Lstat(folder)
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	entries, err := os.ReadDir(folder)
	return info.IsDir() && err == nil && len(entries) == 0
}

// AddLearnSkill plans retro-learn in a host's skill folder, or its removal.
func (p *Plan) AddLearnSkill(skillsDir string) error {
	if !p.IsFirstVisit(skillsDir) {
		return nil
	}
	folder := filepath.Join(skillsDir, LearnSkill)
	main := filepath.Join(folder, skill.MainFile)
	isOurs := hasIntactSeal(main)
	if p.Remove {
		if slices.ContainsFunc(p.OthersSkillsDirs, func(dir string) bool { return files.Same(dir, skillsDir) }) {
			return nil
		} else if isOurs {
			p.removeLearnSkill(folder)
		}
		p.MayCreate(skillsDir)
		return nil
	}
	p.OfferedLearnSkill = true
	p.MayCreate(skillsDir)
	if p.WhoWouldOffer != nil && p.WhoWouldOffer(skillsDir) != "" {
		why := words.Of("setup.another-agent-reads-would", p.WhoWouldOffer(skillsDir), skillsDir, LearnSkill)
		if p.Advise(words.Of("setup.left-out", why)); isOurs {
			content, err := os.ReadFile(main)
			p.Changes = append(p.Changes, FileEdit{Path: main, Before: content, WhollyOurs: true, Reason: why})
			p.removeLearnSkill(folder)
			return err
		}
		return nil
	}
	isInStore := files.Exists(filepath.Join(p.Root.Skills(), LearnSkill))
	if !isOurs && (isInStore || !IsVacant(folder)) {
		p.Advise(words.Of("setup.skill-own-retro-not", LearnSkill, skillsDir))
		return nil
	}
	content, err := templates.Files.ReadFile(LearnSkill + "/" + string(cmp.Or(p.Lang, "en")) + ".md")
	if err != nil {
		return err
	}
	p.WriteOwn(main, sealed(content)) // first, since it shows whose the folder is
	for _, name := range slices.Sorted(maps.Keys(p.LearnFiles)) {
		if path := filepath.Join(folder, name); !files.Exists(path) {
			p.WriteOwn(path, []byte(p.LearnFiles[name]))
		}
	}
	return nil
}

// removeLearnSkill leaves whatever the user has changed or added.
func (p *Plan) removeLearnSkill(folder string) {
	for name, content := range p.LearnFiles {
		path := filepath.Join(folder, name)
		if now, _ := os.ReadFile(path); string(now) == content {
			p.OwnFiles = append(p.OwnFiles, path)
			p.OwnIfEmpty = append(p.OwnIfEmpty, filepath.Dir(path))
		}
	}
	p.OwnFiles = append(p.OwnFiles, filepath.Join(folder, skill.MainFile))
	p.OwnIfEmpty = append(p.OwnIfEmpty, folder)
}

// RemoveOwn deletes what a plan leaves until nothing uses it.
func (p *Plan) RemoveOwn() (err error) {
	for _, path := range p.OwnFiles {
		if files.IsThere(path) { // hosts may share it
			err = errors.Join(err, os.Remove(path))
		}
	}
	for _, dir := range p.OwnIfEmpty {
		if IsVacant(dir) {
			_ = os.Remove(dir) // an empty folder does no harm
		}
	}
	if p.OwnDir != "" {
		err = errors.Join(err, os.RemoveAll(p.OwnDir))
	}
	return err
}
