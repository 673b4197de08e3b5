// Command manual writes the parts of the manual that come from the code.
//
//	manual docs DIR    commands.md and keys.md
//	manual share DIR   the man page and the shells' completions
package main

import (
	"bytes"
	"errors"
	"log"
	"os"
	"path/filepath"

	"github.com/cpuguy83/go-md2man/v2/md2man"

	"github.com/tabtiller/tabtiller/cmd/internal/cli"
)

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(args []string) error {
	switch {
	case len(args) == 2 && args[0] == "docs":
		return write(args[1], docs())
	case len(args) == 2 && args[0] == "share":
		files, err := share()
		return errors.Join(err, write(args[1], files))
	}
	return errors.New("usage: manual docs|share DIR")
}

func docs() map[string][]byte {
	const notice = "<!-- Written by `make docs`. Edit the code, not this page. -->\n"
	return map[string][]byte{
		"commands.md": []byte(notice + "# Commands\n\n" + commands(cli.Tree(), "##")),
		"keys.md":     []byte(notice + "# Keys\n\n" + keys()),
	}
}

func share() (map[string][]byte, error) {
	root := cli.Tree()
	var bash, zsh, fish, powershell bytes.Buffer
	err := errors.Join(root.GenBashCompletionV2(&bash, true), root.GenZshCompletion(&zsh),
		root.GenFishCompletion(&fish, true), root.GenPowerShellCompletionWithDesc(&powershell))
	return map[string][]byte{
		"man/tabtiller.1":            md2man.Render([]byte(manPage(root))),
		"completions/tabtiller.bash": bash.Bytes(),
		"completions/_tabtiller":     zsh.Bytes(),
		"completions/tabtiller.fish": fish.Bytes(),
		"completions/tabtiller.ps1":  powershell.Bytes(),
	}, err
}

func write(dir string, files map[string][]byte) error {
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644)); err != nil {
			return err
		}
	}
	return nil
}
