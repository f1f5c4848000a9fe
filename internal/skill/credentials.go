package skill

import (
	"path"
	"strings"

	"github.com/retro/retro/internal/pattern"
)

// credentialPaths are those of well-known tools, besides environment files. A folder counts with all in it.
const credentialPaths = `(?:^|/)(?:\.(?:ssh|aws|gnupg|kube|azure|config/gcloud|config/gh)(?:/\*?)?|\.ssh/id_[\w-]+|\.aws/credentials|\.kube/config|\.docker/config\.json|` +
	`gh/hosts\.yml|\.npmrc|\.pypirc|\.vault-token|\.?\w*credentials\.(?:json|toml|db)|\.codex/auth\.json|proc/[^/]+/environ)$`

// IsCredentialFile reports whether a path, as a command spells it, is where secrets are kept.
func IsCredentialFile(file string) bool {
	file = strings.ReplaceAll(file, `\`, "/")
	return isEnvironmentFile(path.Base(file)) || pattern.Get(credentialPaths).MatchString(file)
}
