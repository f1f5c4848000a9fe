package shell

// Nesting is a command's place in its line.
type Nesting struct {
	statement      int // which of the line's statements holds it
	enters, leaves int // how many subshells start before it, and end after it
}

// Subshells undoes a cd when the subshell that made it ends.
type Subshells struct {
	outside []string // the folder that each open one returns to
	ending  int      // how many end with the last command
}

// FolderOf returns where the next command runs, given where the commands before it have led.
func (s *Subshells) FolderOf(next Nesting, dir string) string {
	if open := len(s.outside) - s.ending; s.ending > 0 && open >= 0 {
		dir, s.outside = s.outside[open], s.outside[:open]
	}
	for range next.enters {
		s.outside = append(s.outside, dir)
	}
	s.ending = next.leaves
	return dir
}
