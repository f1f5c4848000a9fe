version: 2
project_name: retro

before:
  hooks:
    - go run ./cmd/internal/manual build

builds:
  - &program
    id: retro
    main: ./cmd/retro
    binary: retro
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    ldflags: ["-s -w -X github.com/retro/retro/cmd/internal/cli.version={{ .Version }}"]
    flags: [-trimpath]
  # The same program, at the path where the DSH plugin looks for it.
  - <<: *program
    id: plugin
    binary: bin/retro

archives:
  - id: retro
    ids: [retro]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README*.md
      - CHANGELOG.md
      - docs/*
      - { src: build/man/*, dst: man, strip_parent: true }
      - { src: build/completions/*, dst: completions, strip_parent: true }
  - id: plugin
    ids: [plugin]
    formats: [tgz]
    name_template: "retro-dsh_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    wrap_in_directory: package
    files:
      - LICENSE
      - { src: templates/dsh/*, strip_parent: true }
      - { src: templates/relay/*, strip_parent: true }

nfpms:
  - ids: [retro]
    formats: [deb]
    description: A git-backed skill repository manager for coding agents
    maintainer: The retro authors
    license: MIT
    section: devel
    recommends: [git]
    contents:
      - { src: build/man/*, dst: /usr/share/man/man1/ }
      - { src: build/completions/retro.bash, dst: /usr/share/bash-completion/completions/retro }
      - { src: build/completions/retro.zsh, dst: /usr/share/zsh/vendor-completions/_retro }
      - { src: build/completions/retro.fish, dst: /usr/share/fish/vendor_completions.d/retro.fish }
      - { src: LICENSE, dst: /usr/share/doc/retro/copyright }

changelog:
  disable: true
