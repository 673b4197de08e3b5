// Makes the globals that a script expects, and returns the engine's one way in.
(host, { toJSON, toText }, install) => {
  const { parse, stringify } = JSON;
  const MAX_DELAY = 2 ** 31 - 1;
  const calls = new Map();
  const timers = new Map();
  // The errors that came from the hub. Only they give a run's failure its code.
  const refusals = new WeakSet();
  let lastId = 0;

  const send = (op, params = {}) =>
    new Promise((resolve, reject) => {
      const id = ++lastId;
      host("send", id, op, stringify(params));
      calls.set(id, { resolve, reject });
    });

  const take = (id) => {
    const call = calls.get(id);
    calls.delete(id);
    return call;
  };

  const log = (...values) => void host("log", 0, values.map(toText).join(" "));

  const startTimer = (repeats, callback, delay, args) => {
    if (typeof callback !== "function") throw new TypeError("a timer takes a function");
    const id = ++lastId;
    const duration = `${Math.min(Math.max(Math.ceil(delay) || 0, repeats ? 1 : 0), MAX_DELAY)}ms`;
    host("setTimer", id, duration);
    timers.set(id, () => {
      if (repeats) host("setTimer", id, duration);
      else timers.delete(id);
      callback(...args);
    });
    return id;
  };

  const clearTimer = (id) => {
    if (timers.delete(id)) host("clearTimer", id);
  };

  const fail = (id, error) => {
    // With no memory for an error, the engine throws null.
    if (error === null || (error instanceof InternalError && error.message === "out of memory")) host("full", id);
    else if (refusals.has(error)) host("threw", id, error.code, error.message);
    else host("threw", id, "", error instanceof Error ? toText(error) : `Uncaught ${toText(error)}`);
  };

  const entries = {
    async follow(id, script) {
      try {
        const { value } = await script;
        host("returned", id, toJSON(await value));
      } catch (error) {
        fail(id, error);
      }
    },
    resolve(id, json) {
      const call = take(id);
      try {
        call.resolve(parse(json));
      } catch (error) {
        call.reject(error);
      }
    },
    reject(id, code, message) {
      const error = Object.assign(new Error(message), { code });
      refusals.add(error);
      take(id).reject(error);
    },
    fire(id) {
      try {
        timers.get(id)();
      } catch (error) {
        log("Uncaught in a timer:", error);
      }
    },
    allocate: (_, bytes) => new ArrayBuffer(bytes),
  };

  delete globalThis.host;
  Object.assign(globalThis, install(send), {
    console: { log, info: log, warn: log, error: log, debug: log },
    setTimeout: (callback, delay, ...args) => startTimer(false, callback, delay, args),
    setInterval: (callback, delay, ...args) => startTimer(true, callback, delay, args),
    clearTimeout: clearTimer,
    clearInterval: clearTimer,
  });
  return (verb, id, first, second) => void entries[verb](id, first, second);
};
