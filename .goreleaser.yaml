# Run through `make dist`, which writes bin/share and sets VERSION.
version: 2
project_name: tabtiller

builds:
  - main: ./cmd/tabtiller
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/tabtiller/tabtiller/bridge/wire.version=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    wrap_in_directory: true
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README*
      - CHANGELOG*
      - docs/*.md
      - { src: bin/share/NOTICES, strip_parent: true }
      - { src: bin/share/man/*, dst: man, strip_parent: true }
      - { src: bin/share/completions/*, dst: completions, strip_parent: true }

checksum:
  name_template: checksums.txt

snapshot:
  version_template: "{{ .Env.VERSION }}"
