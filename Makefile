# Each target installs what it lacks, and says so first.
#   make demo            try tabtiller on a throwaway browser; ARGS='--tabs 500' passes flags
#   make test            run the tests; RACE=1 adds the race detector
#   make bench           time everything beside its baseline; BENCH=Growth picks a part
#   make screenshots     draw the manual's pictures
#   make soak            break things at random, twice for ten minutes; SOAK=1h for longer
#   make lint            check the Go code and the extension
#   make docs            rewrite docs/commands.md and docs/keys.md
#   make dist            build the release archives in dist/
#   make dist-check      build them, then try both ways of installing

GOLANGCI_VERSION := 2.12.2
GOLANGCI := bin/tools/golangci-lint-$(GOLANGCI_VERSION)/bin/golangci-lint
GORELEASER_VERSION := 2.11.2
GORELEASER := bin/tools/goreleaser-$(GORELEASER_VERSION)/bin/goreleaser
APIREF := bridge/apiref/members.tsv bridge/apiref/permissions.txt
EXTENSION := bridge/extension
NODE_MODULES := $(EXTENSION)/node_modules/.package-lock.json
TASK := cmd/driving/testdata/task
TASK_MODULES := $(TASK)/node_modules/.package-lock.json
FZF_VERSION := 0.65.2
FZF := bin/tools/fzf
PKGS ?= ./...
BENCH ?= .
SOAK ?= 10m

.PHONY: build demo test bench screenshots soak lint lint-go lint-js lint-apiref docs dist dist-check

# Go takes the version from git: the tag, or else the commit.
build:
	CGO_ENABLED=0 go build -trimpath -buildvcs=$$(git rev-parse HEAD >/dev/null 2>&1 && echo true || echo false) -o bin/tabtiller ./cmd/tabtiller

demo: build
	@.ci/need browser
	bin/tabtiller demo $(ARGS)

# Many packages start a browser, so only two run at a time.
test: $(TASK_MODULES)
	@.ci/need browser display font recipes $(if $(RACE),cc)
	go test -count=1 -p 2 $(if $(RACE),-race) $(PKGS)

bench: $(FZF)
	@.ci/need browser ripgrep node
	cd $(TASK) && npm ci --ignore-scripts
	PATH="$(abspath $(dir $(FZF))):$$PATH" go test -run '^$$' -bench '$(BENCH)' -benchtime 1x -timeout 1h ./cmd/bench

screenshots:
	@.ci/need browser display font more-fonts camera
	go test -count=1 -tags screenshots ./screenshots

soak:
	@.ci/need browser
	TABTILLER_SOAK=$(SOAK) go test -count=1 -v -timeout 0 ./cmd/soak

# The baseline of the screen's benchmarks.
$(FZF):
	GOBIN=$(abspath $(dir $@)) go install github.com/junegunn/fzf@v$(FZF_VERSION)

docs:
	go run ./cmd/manual docs docs

# A snapshot publishes nothing and needs no tag. The archives take the binary's own version.
dist: build $(GORELEASER)
	go run ./cmd/manual share bin/share
	.ci/notices >bin/share/NOTICES
	VERSION=$$(bin/tabtiller --version | sed 's/.* v//') $(GORELEASER) release --snapshot --clean

dist-check: dist
	@.ci/need browser
	go test -count=1 -tags dist ./cmd/tabtiller

lint: lint-go lint-js lint-apiref

lint-go: $(GOLANGCI)
	go vet -tags dist,screenshots $(PKGS)
	$(GOLANGCI) run $(PKGS)

lint-js: $(NODE_MODULES)
	cd $(EXTENSION) && npm run --silent lint

# Fails if the API reference is not what its generator writes.
lint-apiref:
	@.ci/need node
	@before=$$(cksum $(APIREF)) && go generate ./bridge/apiref && \
		{ [ "$$before" = "$$(cksum $(APIREF))" ] || { echo "bridge/apiref was stale, and has been rewritten" >&2; false; }; }

$(GOLANGCI):
	@.ci/install-tool $@ $(GOLANGCI_VERSION) github.com/golangci/golangci-lint/v2/cmd/golangci-lint

$(GORELEASER):
	@.ci/install-tool $@ $(GORELEASER_VERSION) github.com/goreleaser/goreleaser/v2

$(NODE_MODULES): $(EXTENSION)/package-lock.json
	@.ci/need node
	cd $(EXTENSION) && npm ci --ignore-scripts

# The official MCP client and React. The peers beside them are only for the benchmarks.
$(TASK_MODULES): $(TASK)/package-lock.json
	@.ci/need node
	cd $(TASK) && npm ci --ignore-scripts --omit=dev
