package bridge_test

import (
	"context"
	"fmt"
	"time"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

func ExampleClient_Call() {
	client := bridge.New(bridge.Options{})
	defer client.Close()

	_, err := client.Call(context.Background(), "tabs.get", 7)
	fmt.Println(model.CodeOf(err), err)
	// Output: BROWSER_ERROR No tab with id: 7.
}

func ExampleClient_Watch() {
	client := bridge.New(bridge.Options{})
	defer client.Close()
	ctx := context.Background()

	watch, err := client.Watch(ctx, bridge.WatchSpec{Events: []string{"tabs.onCreated"}})
	if err != nil {
		panic(err)
	}
	// The watch is listening already, so it cannot miss this.
	if _, err := client.Call(ctx, "tabs.create", map[string]any{"url": "about:blank", "active": false}); err != nil {
		panic(err)
	}
	for batch, err := range watch.Follow(ctx, bridge.ReadOptions{}) {
		if err != nil {
			panic(err)
		}
		if batch.Reset || batch.Dropped > 0 {
			fmt.Println("some events were missed")
		}
		if len(batch.Entries) > 0 {
			fmt.Println(batch.Entries[0].Event)
			break
		}
	}
	// Output: tabs.onCreated
}

func ExampleClient_Peek() {
	client := bridge.New(bridge.Options{})
	defer client.Close()
	ctx := context.Background()

	tabs, err := client.Tabs(ctx, "tides")
	if err != nil || len(tabs) == 0 {
		panic(fmt.Sprint("no tab about tides: ", err))
	}
	page, err := client.Peek(ctx, tabs[0].ID)
	if err != nil {
		panic(err)
	}
	fmt.Println(page.Title, page.Headings)
	// Output: tides [{1 tides}]
}

func ExampleClient_Eval() {
	client := bridge.New(bridge.Options{})
	defer client.Close()
	ctx := context.Background()

	tabs, err := client.Tabs(ctx, "tides")
	if err != nil || len(tabs) == 0 {
		panic(fmt.Sprint("no tab about tides: ", err))
	}
	console, err := client.Watch(ctx, bridge.WatchSpec{Source: wire.SourceConsole, Tab: tabs[0].ID})
	if err != nil {
		panic(err)
	}
	result, err := client.Eval(ctx, tabs[0].ID, `console.warn("high water"); Promise.resolve({twice: 2 * 21})`)
	if err != nil {
		panic(err)
	}
	batch, err := console.Read(ctx, bridge.ReadOptions{Levels: []string{"warning"}, Wait: time.Minute})
	if err != nil {
		panic(err)
	}
	fmt.Println(string(result.Value), batch.Entries[0].Text)
	// Output: {"twice":42} high water
}
