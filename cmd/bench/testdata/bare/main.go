// Command bare is the least that a cobra program can do: the baseline of `list`.
package main

import "github.com/spf13/cobra"

func main() {
	_ = (&cobra.Command{Use: "bare", Run: func(cmd *cobra.Command, _ []string) { cmd.Println("bare") }}).Execute()
}
