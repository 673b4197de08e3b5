// Usage: node task.js SERVER [--whole|--measure] COMMAND [ARGUMENT...]
// Has the official MCP client fill and send a form, follow a link and compare two pages, in
// as few calls as the server allows, and reading each ref from a reply. With --whole it also
// signs in through a popup and answers a dialog. With --measure it prints figures as JSON.
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { serve } from "./site.js";

const [server, mode, command, ...args] = process.argv.slice(2);
const joined = [];
const site = await serve(joined);
const client = new Client({ name: "task", version: "1" });
await client.connect(new StdioClientTransport({ command, args, env: process.env, stderr: "ignore" }));

const exchanged = [];
async function call(name, input) {
  const result = await client.callTool({ name, arguments: input });
  const text = result.content.map((part) => part.text).join("\n");
  assert.ok(!result.isError, `${name}: ${text}`);
  exchanged.push(JSON.stringify({ name, arguments: input }) + text);
  return text;
}
const batch = (...commands) => call("batch", { commands: commands.map(([method, params]) => ({ method, params })) });

function finder(snapshot, pattern) {
  return (name) => {
    const match = snapshot.match(new RegExp(pattern(name)));
    assert.ok(match, `there is no ${name} in ${snapshot}`);
    return match[1];
  };
}
const values = { Name: "Ada", Email: "ada@example.com", Plan: "Large", News: "true" };
const ours = (snapshot) => finder(snapshot, (name) => String.raw`\[(e\d+) \w+ \\"${name}\\"`);

// Each task returns what it read, and each form the two calls to time.
const servers = {
  tabtiller: {
    async task() {
      const ref = ours(await batch(["open_tab", { url: `${site}/form` }], ["snapshot", {}]));
      const fills = Object.entries(values).map(([name, text]) => ["fill", { ref: ref(name), text }]);
      const sent = await batch(...fills, ["click", { ref: ref("Join") }]);
      const terms = await batch(["click", { ref: ref("Terms") }], ["snapshot", {}]);
      return sent + terms + (await batch(["navigate", { url: `${site}/oak` }], ["navigate", { url: `${site}/pine` }]));
    },
    async form() {
      const ref = ours(await call("navigate", { url: `${site}/form` }))("News");
      return { snapshot: () => call("snapshot", {}), click: () => call("click", { ref }) };
    },
  },
  playwright: {
    async open() {
      await call("browser_navigate", { url: `${site}/form` });
      return finder(await call("browser_snapshot", {}), (name) => String.raw`"${name}"[^\n]*?\[ref=(\w+)\]`);
    },
    async task() {
      const ref = await this.open();
      const types = { Plan: "combobox", News: "checkbox" };
      await call("browser_fill_form", { fields: Object.entries(values).map(([name, value]) => ({ name, value, target: ref(name), type: types[name] ?? "textbox" })) });
      await call("browser_click", { target: ref("Join") });
      let read = await call("browser_snapshot", {});
      await call("browser_click", { target: ref("Terms") });
      await call("browser_tabs", { action: "select", index: 1 });
      read += await call("browser_snapshot", {});
      for (const page of ["oak", "pine"]) {
        await call("browser_navigate", { url: `${site}/${page}` });
        read += await call("browser_snapshot", {});
      }
      return read;
    },
    async form() {
      const target = (await this.open())("News");
      return { snapshot: () => call("browser_snapshot", {}), click: () => call("browser_click", { target }) };
    },
  },
  devtools: {
    async open(pageId) {
      await call("navigate_page", { pageId, url: `${site}/form` });
      return finder(await call("take_snapshot", { pageId }), (name) => String.raw`uid=(\w+) (?!StaticText)\w+ "${name} ?"`);
    },
    async task() {
      const uid = await this.open(1);
      await call("fill_form", { pageId: 1, elements: Object.entries(values).map(([name, value]) => ({ uid: uid(name), value })) });
      let read = await call("click", { pageId: 1, uid: uid("Join"), includeSnapshot: true });
      await call("click", { pageId: 1, uid: uid("Terms") });
      await call("list_pages", {});
      read += await call("take_snapshot", { pageId: 2 });
      for (const page of ["oak", "pine"]) {
        await call("navigate_page", { pageId: 2, url: `${site}/${page}` });
        read += await call("take_snapshot", { pageId: 2 });
      }
      return read;
    },
    async form() {
      const uid = (await this.open(2))("News");
      return { snapshot: () => call("take_snapshot", { pageId: 2 }), click: () => call("click", { pageId: 2, uid }) };
    },
  },
};

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const taskMs = await timed(async () => {
  const read = await servers[server].task();
  for (const fact of ["Welcome aboard", "Cancel within 14 days", "$480", "$310"]) assert.ok(read.includes(fact), `there is no "${fact}" in ${read}`);
  assert.deepEqual(joined.map(JSON.parse), [{ name: "Ada", email: "ada@example.com", plan: "Large", news: true }]);
});

if (mode === "--whole") {
  const ref = ours(await call("navigate", { url: `${site}/form` }));
  const popup = ours(await batch(["click", { ref: ref("Sign in") }], ["snapshot", {}]));
  assert.match(await call("click", { ref: popup("Continue") }), /"closed":true/);
  await call("wait", { text: "Signed in" });
  assert.match(await call("click", { ref: ref("Delete account") }), /Delete your account\?/);
  assert.match(await call("handle_dialog", { accept: true }), /Deleted/);
  await call("finish", {});
} else {
  const encoding = (await import("js-tiktoken")).getEncoding("o200k_base");
  const tokens = (text) => encoding.encode(text).length;
  const figures = { calls: exchanged.length, tokens: tokens(exchanged.join("\n")), taskMs };
  figures.toolTokens = tokens(JSON.stringify((await client.listTools()).tools));
  const { snapshot, click } = await servers[server].form();
  for (const [name, work] of Object.entries({ clickMs: click, snapshotMs: snapshot })) {
    const times = [];
    while (times.length < 15) times.push(await timed(work));
    figures[name] = times.sort((a, b) => a - b)[7];
  }
  console.log(JSON.stringify(figures));
}
await client.close();
process.exit();
