version: "2"

formatters:
  enable: [gofmt]

linters:
  enable: [bodyclose, depguard, errorlint, gocritic, revive, unconvert]
  exclusions:
    presets: [std-error-handling]
  settings:
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: unused-parameter
        - name: var-naming
    # Imports point down this list: cmd, hooks, review, skillgen, repo, templates, internal.
    depguard:
      rules:
        everywhere:
          deny:
            - { pkg: github.com/go-git/go-git/v5$, desc: "it links in every transport, which each hook would pay for at start-up" }
        only-repo-knows-git:
          files: ["!**/repo/*.go"]
          deny:
            - { pkg: github.com/go-git, desc: "only repo imports go-git" }
        hooks:
          files: ["**/hooks/**"]
          list-mode: lax
          allow: [github.com/retro/retro/review/check] # it judges the files that it is given, and reads nothing
          deny:
            - { pkg: github.com/retro/retro/review, desc: "the per-event path reads only the snapshot" }
            - { pkg: github.com/retro/retro/repo, desc: "the per-event path never opens git" }
        review:
          files: ["**/review/**", "!$test", "!**/reviewtest/*"]
          deny:
            - { pkg: github.com/retro/retro/hooks, desc: "imports point down" }
            - { pkg: os/exec, desc: "only repo runs git" }
        skillgen:
          files: ["**/skillgen/**", "!$test"]
          deny:
            - { pkg: github.com/retro/retro/hooks, desc: "imports point down" }
            - { pkg: github.com/retro/retro/review, desc: "imports point down" }
            - { pkg: github.com/retro/retro/repo, desc: "skillgen does no I/O" }
            - { pkg: github.com/retro/retro/internal/files, desc: "skillgen does no I/O" }
            - { pkg: os, desc: "skillgen does no I/O" }
        leaves:
          files: ["**/repo/*.go", "**/templates/*.go", "${base-path}/internal/**"]
          deny:
            - { pkg: github.com/retro/retro/hooks, desc: "imports point down" }
            - { pkg: github.com/retro/retro/review, desc: "imports point down" }
            - { pkg: github.com/retro/retro/skillgen, desc: "imports point down" }
        internal:
          files: ["${base-path}/internal/**"]
          deny:
            - { pkg: github.com/retro/retro/repo, desc: "imports point down" }
            - { pkg: github.com/retro/retro/templates, desc: "imports point down" }
