# Each target installs what it lacks, and says so first.
#   make demo            try tabtiller on a throwaway browser; ARGS='--tabs 500' passes flags
#   make test            run the tests; RACE=1 adds the race detector
#   make lint            check the Go code and the extension

GOLANGCI_VERSION := 2.12.2
GOLANGCI := bin/tools/golangci-lint-$(GOLANGCI_VERSION)/bin/golangci-lint
EXTENSION := bridge/extension
NODE_MODULES := $(EXTENSION)/node_modules/.package-lock.json
PKGS ?= ./...

.PHONY: build demo test lint lint-go lint-js

build:
	CGO_ENABLED=0 go build -trimpath -o bin/tabtiller ./cmd/tabtiller

demo: build
	@.ci/need browser
	bin/tabtiller demo $(ARGS)

# Many packages start a browser, so only two run at a time.
test:
	@.ci/need browser display font $(if $(RACE),cc)
	go test -count=1 -p 2 $(if $(RACE),-race) $(PKGS)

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
