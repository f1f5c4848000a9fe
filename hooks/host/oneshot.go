package host

import "context"

// OneShot is how a host's program is made to pass one request to the user's model, with as little else as it allows.
type OneShot struct {
	// Adds says what the program sends beside the request, and is the object of a sentence.
	Adds string
	// Prepare says how to start the program. The request is its standard input.
	Prepare func(context.Context, Workspace) (Invocation, error)
	// Answer, if set, finds the answer or the failure in the program's output. Otherwise that is the answer.
	Answer func(output []byte) ([]byte, error)
}

// Workspace is what a OneShot may use to prepare.
type Workspace struct {
	// System is the system prompt.
	System string
	// Write makes a file outside the folder where the program starts, and returns its path.
	Write func(name string, content []byte) (string, error)
	// Query runs the program and returns its output.
	Query func(ctx context.Context, args ...string) ([]byte, error)
}

// Invocation is a program's arguments, and the variables that it gets beside the user's own.
type Invocation struct{ Args, Env []string }
