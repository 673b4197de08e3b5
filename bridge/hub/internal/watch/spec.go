package watch

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tabtiller/tabtiller/bridge/apiref"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// completeSpec fills in a watch's defaults, or says what is wrong with it.
func (s *Service) completeSpec(spec wire.WatchSpec) (wire.WatchSpec, error) {
	refuse := func(format string, args ...any) (wire.WatchSpec, error) {
		return spec, model.Errorf(model.Usage, format, args...)
	}
	ofTab := spec.Source == wire.SourceCDP || spec.Source == wire.SourceConsole || spec.Source == wire.SourceNetwork
	switch {
	case !ofTab && spec.Source != wire.SourceEvents && spec.Source != wire.SourceLogs:
		return refuse("%.40q cannot be watched: the sources are cdp, console, network, logs, and none for events", spec.Source)
	case ofTab != (spec.Tab != 0):
		return refuse("a watch takes a tab if it is of CDP events, a console or the network, and only then")
	case len(spec.Args) > 0 && (spec.Source != wire.SourceEvents || len(spec.Events) == 0):
		return refuse("filter arguments need a chrome.* event that takes them")
	case len(spec.Events) > 0 && spec.Source != wire.SourceEvents && spec.Source != wire.SourceCDP:
		return refuse("a watch of %s takes no event names", spec.Source)
	case spec.Buffer < 0 || spec.Buffer > wire.MaxWatchBuffer:
		return refuse("a watch's buffer holds from 1 to %d entries", wire.MaxWatchBuffer)
	case len(spec.Events) > wire.MaxWatchEvents:
		return spec, model.Errorf(model.LimitExceeded, "one watch takes %d events at most, not %d",
			wire.MaxWatchEvents, len(spec.Events))
	}
	if spec.Buffer == 0 {
		config, err := s.config.Get()
		if err != nil {
			return spec, err
		}
		spec.Buffer = config.WatchBuffer
	}
	if spec.Source != wire.SourceEvents {
		return spec, nil
	}
	if len(spec.Events) == 0 {
		spec.Events = model.MirrorEvents
		return spec, nil
	}
	blocks := slices.ContainsFunc(spec.Args, func(arg json.RawMessage) bool {
		return bytes.Contains(arg, []byte(`"blocking"`)) || bytes.Contains(arg, []byte(`"asyncBlocking"`))
	})
	var names []string
	for _, name := range spec.Events {
		name = strings.TrimPrefix(name, "chrome.")
		switch member, known := apiref.Lookup(name); {
		case member.Kind == apiref.Method:
			return refuse("%s is a method, not an event: use `tabtiller call`", name)
		case member.NeedsAnswer || blocks && strings.HasPrefix(name, "webRequest."):
			return refuse("%s cannot be watched: it needs a response, a Port or rules, and a watch only listens", name)
		case known && len(spec.Args) > len(member.Params):
			return refuse("%s takes %s: see `tabtiller describe %[1]s`",
				name, model.Count(len(member.Params), "filter argument"))
		}
		names = append(names, name)
	}
	spec.Events = slices.Compact(slices.Sorted(slices.Values(names)))
	return spec, nil
}
