//go:build ignore

// Findbrowser fails if tabtiller would find no browser on this machine.
package main

import (
	"log"

	"github.com/tabtiller/tabtiller/bridge/launch"
)

func main() {
	if _, err := launch.Find(); err != nil {
		log.Fatal(err)
	}
}
