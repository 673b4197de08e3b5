// Makes `browser` and `chrome`. Each method is one of the operations in ../api.go.
(send) => {
  class Watch {
    constructor(id) {
      this.watchId = id;
    }
    read(options) {
      return send("read", { ...options, watchId: this.watchId });
    }
    async close() {
      await send("close", { watchId: this.watchId });
    }
  }

  const watch = async (spec, { capacity, args } = {}) =>
    new Watch(await send("watch", { spec: { ...spec, args, buffer: capacity } }));

  const logOf = (spec) => ({
    watch: (options) => watch(spec, options),
    read: (options) => send("readOnce", { ...options, spec }),
  });

  const names = (events) => [events ?? []].flat();

  class Tab {
    constructor(fields) {
      Object.assign(this, fields);
    }
    peek() {
      return send("peek", { tabId: this.id });
    }
    // A function runs in the page, with the arguments that follow it. After a string come options.
    evaluate(code, ...rest) {
      if (typeof code !== "function") return send("evaluate", { ...rest[0], tabId: this.id, expression: code });
      return this.evaluate(`(${code})(...${JSON.stringify(rest)})`);
    }
    get cdp() {
      const cdp = (method, params, options) => send("cdp", { ...options, tabId: this.id, method, params });
      cdp.watch = (events, options) => watch({ source: "cdp", tabId: this.id, events: names(events) }, options);
      return cdp;
    }
    get console() {
      return logOf({ source: "console", tabId: this.id });
    }
    async release() {
      await send("release", { tabId: this.id });
    }
    #drive(action, fields) {
      return send(action === "wait" ? "wait" : "drive", { ...fields, action, tabId: this.id });
    }
    snapshot(options) {
      return this.#drive("snapshot", options);
    }
    click(target, options) {
      return this.#drive("click", { ...options, target });
    }
    fill(target, text, options) {
      return this.#drive("fill", { ...options, target, text: text?.toString() });
    }
    press(key, options) {
      return this.#drive("press", { ...options, key });
    }
    navigate(url, options) {
      return this.#drive("navigate", { ...options, url });
    }
    wait(options) {
      return this.#drive("wait", options);
    }
    dialog(accept, text) {
      return this.#drive("dialog", { accept, text });
    }
    screenshot(options) {
      return this.#drive("screenshot", options);
    }
  }

  const get = async (id) => new Tab(await send("get", { tabId: id }));

  const browser = {
    chrome: {
      call: (method, args, options) => send("call", { ...options, method, args }),
      describe: (method) => send("describe", { method }),
      watch: (events, options) => watch({ events: names(events) }, options),
    },
    tabs: {
      get,
      list: async (query) => (await send("list", { query })).map((fields) => new Tab(fields)),
      open: async (url, options) => get(await send("open", { ...options, url })),
    },
    logs: logOf({ source: "logs" }),
    nameSession: async (name) => void (await send("name", { name })),
    finish: ({ keep = [] } = {}) => send("finish", { keep: keep.map((tab) => tab?.id ?? tab) }),
  };

  // chrome.tabs.query({}) is browser.chrome.call("tabs.query", [{}]).
  const member = (path) =>
    new Proxy(() => {}, {
      get(_, key) {
        if (key === "toJSON") return () => `[${["chrome", ...path].join(".")}]`;
        if (key === "name") return ["chrome", ...path].join(".");
        return typeof key === "symbol" || key === "then" ? undefined : member([...path, key]);
      },
      apply(_, __, args) {
        if (path.at(-1) === "addListener") {
          throw new TypeError(`use browser.chrome.watch("${path.slice(0, -1).join(".")}") in place of a listener`);
        }
        return browser.chrome.call(path.join("."), args);
      },
    });

  return { browser, chrome: member([]) };
};
