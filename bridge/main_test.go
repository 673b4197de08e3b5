package bridge_test

import (
	"context"
	"fmt"
	"os"
	"testing"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/settings"
)

// TestMain points the examples' default client at a browser of their own, and
// never at the user's.
func TestMain(m *testing.M) {
	var tb beforeTests
	w := browsertest.Shared(tb).Arrange(tb, "*news tides")
	browsertest.Must(tb, os.Setenv(settings.HomeVariable, w.Paths.Home))
	browsertest.Main(m)
}

// beforeTests is as much of a test as starting a browser takes.
type beforeTests struct{ testing.TB }

func (beforeTests) Helper()                  {}
func (beforeTests) Cleanup(func())           {}
func (beforeTests) Context() context.Context { return context.Background() }
func (beforeTests) Fatal(args ...any)        { panic(fmt.Sprint(args...)) }
