# Each target installs what it lacks, and says so first.
#   make demo            try tabtiller on a throwaway browser; ARGS='--tabs 500' passes flags
#   make test            run the tests; RACE=1 adds the race detector
#   make bench           time everything beside its baseline; BENCH=Growth picks a part
#   make soak            break things at random for ten minutes; SOAK=1h for longer
#   make lint            check the Go code and the extension

GOLANGCI_VERSION := 2.12.2
GOLANGCI := bin/tools/golangci-lint-$(GOLANGCI_VERSION)/bin/golangci-lint
EXTENSION := bridge/extension
NODE_MODULES := $(EXTENSION)/node_modules/.package-lock.json
FZF := bin/tools/fzf
PKGS ?= ./...
BENCH ?= .
SOAK ?= 10m

.PHONY: build demo test bench soak lint lint-go lint-js

build:
	CGO_ENABLED=0 go build -trimpath -o bin/tabtiller ./cmd/tabtiller

demo: build
	@.ci/need browser
	bin/tabtiller demo $(ARGS)

# Many packages start a browser, so only two run at a time.
test:
	@.ci/need browser display font $(if $(RACE),cc)
	go test -count=1 -p 2 $(if $(RACE),-race) $(PKGS)

bench: $(FZF)
	@.ci/need browser
	PATH="$(abspath $(dir $(FZF))):$$PATH" go test -run '^$$' -bench '$(BENCH)' -benchtime 1x -timeout 1h ./cmd/bench

soak:
	@.ci/need browser
	TABTILLER_SOAK=$(SOAK) go test -count=1 -v -timeout 0 ./cmd/soak

# The baseline of the screen's benchmarks, at the version whose ranking the UI uses.
$(FZF):
	GOBIN=$(abspath $(dir $@)) go install github.com/junegunn/fzf@$$(go list -m -f '{{.Version}}' github.com/junegunn/fzf)

lint: lint-go lint-js

lint-go: $(GOLANGCI)
	go vet $(PKGS)
	$(GOLANGCI) run $(PKGS)

lint-js: $(NODE_MODULES)
	cd $(EXTENSION) && npm run --silent lint

$(GOLANGCI):
	@.ci/install-linter $(GOLANGCI_VERSION) $(@:/bin/golangci-lint=)

$(NODE_MODULES): $(EXTENSION)/package-lock.json
	@.ci/need node
	cd $(EXTENSION) && npm ci --ignore-scripts
