version: "2"

run:
  build-tags: [dist, screenshots]
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
  settings:
    # The import rules between the top-level folders. Tests may import anything.
    depguard:
      rules:
        model:
          list-mode: lax
          files: ["${base-path}/model/**", "!$test"]
          allow: [github.com/tabtiller/tabtiller/model]
          deny:
            - pkg: github.com/tabtiller/tabtiller
              desc: model is pure logic and imports only model
        keymap:
          list-mode: lax
          files: ["${base-path}/keymap/**", "!$test"]
          deny:
            - pkg: github.com/tabtiller/tabtiller
              desc: keymap imports nothing of ours
        bridge:
          list-mode: lax
          files: ["${base-path}/bridge/**", "!$test"]
          allow:
            - github.com/tabtiller/tabtiller/bridge
            - github.com/tabtiller/tabtiller/model
          deny:
            - pkg: github.com/tabtiller/tabtiller
              desc: bridge imports only model and bridge
        ui:
          list-mode: lax
          files: ["${base-path}/ui/**", "!$test"]
          allow:
            - github.com/tabtiller/tabtiller/bridge$
            - github.com/tabtiller/tabtiller/bridge/wire$
            - github.com/tabtiller/tabtiller/keymap
            - github.com/tabtiller/tabtiller/model
            - github.com/tabtiller/tabtiller/ui
          deny:
            - pkg: github.com/tabtiller/tabtiller
              desc: ui imports only model, keymap, ui and the bridge client
    revive:
      enable-default-rules: true
      rules:
        - name: unused-parameter
          disabled: true
  exclusions:
    paths: [node_modules]
    rules:
      - linters: [errcheck]
        text: 'Error return value of `(.*\.Close|fmt\.Fprint(f|ln)?|\(.*\)\.Close)` is not checked'

formatters:
  enable: [gofmt]
  exclusions:
    paths: [node_modules]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
