package bridge

import (
	"context"
	"time"

	"github.com/tabtiller/tabtiller/bridge/wire"
)

// NewAgent returns a client with a connection of its own, which the hub holds to
// an agent's limits. Beside Act it can Peek, Eval and Watch.
func (c *Client) NewAgent(agent wire.Agent) *Client {
	return &Client{connection: &connection{options: c.options, agent: &agent}}
}

// NameAgent says which program the agent is, for the questions that the person is asked.
// It must be called before the first request.
func (c *Client) NameAgent(client string) { c.agent.Client = client }

// declare makes a new connection an agent's, before anything else can use it.
func (c *connection) declare(ctx context.Context, peer *wire.Peer) error {
	if c.agent == nil {
		return nil
	}
	_, err := exchange[wire.Agent, wire.None, wire.None](ctx, &Client{connection: c}, peer, wire.OpAgent, *c.agent, nil)
	return err
}

// Act does one thing as an agent. Beside an error, the view may still be filled in.
func (c *Client) Act(ctx context.Context, act wire.Act) (wire.AgentView, error) {
	return ask(ctx, c, wire.OpAct, act)
}

// Attend stays connected until ctx ends, so that a hub that has restarted does
// not take an idle agent for gone.
func (c *Client) Attend(ctx context.Context) {
	for ctx.Err() == nil {
		if peer, err := c.connect(ctx); err == nil {
			select {
			case <-peer.Done():
			case <-ctx.Done():
			}
		}
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
		}
	}
}
