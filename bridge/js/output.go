package js

import (
	"fmt"
	"strings"
)

// maxOutput bounds the bytes that console.log may write for one reply.
const maxOutput = 1 << 20

// output passes lines to the active run, and keeps those between runs for the next.
type output struct {
	log     func(string)
	kept    []string
	size    int
	omitted int
}

func (o *output) write(line string) {
	room := maxOutput - o.size
	if room <= 0 {
		o.omitted++
		return
	}
	o.size += len(line) + 1
	if len(line) > room {
		line = strings.ToValidUTF8(line[:room], "") + "…"
	}
	if o.log == nil {
		o.kept = append(o.kept, line)
	} else {
		o.log(line)
	}
}

func (o *output) attach(log func(string)) {
	o.log = log
	for _, line := range o.kept {
		log(line)
	}
	o.kept = nil
}

func (o *output) detach() {
	if o.omitted > 0 {
		o.log(fmt.Sprintf("[%d more lines were left out, past the limit of %d MiB]", o.omitted, maxOutput>>20))
	}
	*o = output{}
}
