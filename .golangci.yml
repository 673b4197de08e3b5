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
        # A layer of the hub imports only those below it: see docs/architecture.md.
        hub-6:
          list-mode: lax
          files: ["**/hub/internal/agent/*", "**/hub/internal/script/*"]
          deny:
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/agent$
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/script$
        hub-5:
          list-mode: lax
          files: ["**/hub/internal/session/*", "**/hub/internal/find/*", "**/hub/internal/project/*"]
          deny:
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/agent$
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/script$
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/session$
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/find$
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/project$
        hub-4:
          list-mode: lax
          files: ["**/hub/internal/autotidy/*", "**/hub/internal/backup/*", "**/hub/internal/watch/*", "**/hub/internal/drive/*"]
          deny:
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/agent$
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/script$
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/session$
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/find$
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/project$
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/autotidy$
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/backup$
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/watch$
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/drive$
        hub-3:
          list-mode: lax
          files: ["**/hub/internal/act/*", "**/hub/internal/page/*", "**/hub/internal/list/*"]
          deny:
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/agent$
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/script$
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/session$
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/find$
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/project$
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/autotidy$
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/backup$
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/watch$
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/drive$
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/act$
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/page$
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/list$
        hub-2:
          list-mode: lax
          files: ["**/hub/internal/native/*", "**/hub/internal/archive/*", "**/hub/internal/pagetext/*"]
          deny:
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/agent$
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/script$
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/session$
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/find$
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/project$
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/autotidy$
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/backup$
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/watch$
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/drive$
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/act$
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/page$
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/list$
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/native$
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/archive$
            - pkg: github.com/tabtiller/tabtiller/bridge/hub/internal/pagetext$
        hub-1:
          list-mode: lax
          files: ["**/hub/internal/browsers/*", "**/hub/internal/runner/*", "**/hub/internal/rpc/*", "**/hub/internal/history/*", "**/hub/internal/config/*", "**/hub/internal/devtools/*", "**/hub/internal/watchbuf/*", "**/hub/internal/chromeerr/*", "**/hub/internal/debounce/*", "!$test"]
          allow:
            - github.com/tabtiller/tabtiller/bridge/hub/internal/runner$
            - github.com/tabtiller/tabtiller/bridge/hub/internal/rpc$
            - github.com/tabtiller/tabtiller/bridge/hub/internal/chromeerr$
            - github.com/tabtiller/tabtiller/bridge/hub/internal/debounce$
          deny:
            - pkg: github.com/tabtiller/tabtiller/bridge/hub
              desc: the hub's imports go one way, as docs/architecture.md shows
        json:
          list-mode: lax
          files: ["!**/bridge/wire/*", "!**/model/event.go", "!**/model/layout/**"]
          deny:
            - pkg: github.com/segmentio/encoding
              desc: the fast JSON library is for the wire, the mirror and large imports
        ui:
          list-mode: lax
          files: ["${base-path}/ui/**", "!$test"]
          allow:
            - github.com/tabtiller/tabtiller/bridge$
            - github.com/tabtiller/tabtiller/bridge/hostenv$
            - github.com/tabtiller/tabtiller/bridge/wire$
            - github.com/tabtiller/tabtiller/keymap
            - github.com/tabtiller/tabtiller/model
            - github.com/tabtiller/tabtiller/ui
          deny:
            - pkg: github.com/tabtiller/tabtiller
              desc: ui imports only model, keymap, ui, the bridge client and hostenv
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
