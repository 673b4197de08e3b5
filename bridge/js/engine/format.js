// Turns any value into JSON, with a description for what JSON cannot hold.
() => {
  const { stringify } = JSON;

  const describe = (value) => {
    if (typeof value === "bigint") return `${value}n`;
    if (typeof value === "function") return `[Function ${value.name || "anonymous"}]`;
    if (typeof value === "number") return Number.isFinite(value) ? value : String(value);
    if (typeof value === "symbol" || value instanceof RegExp) return String(value);
    if (value instanceof Error) return `${value.code ?? value.name}: ${value.message}`;
    if (value instanceof Promise) return "[Promise]";
    if (value instanceof Map || value instanceof Set) return [...value];
    return value;
  };

  const toJSON = (root) => {
    // The objects from the root down to the one being written, as given and as described.
    const given = [];
    const described = [];
    const text = stringify(root, function (_, value) {
      const shown = describe(value);
      if (typeof shown !== "object" || shown === null) return shown;
      while (described.length > 0 && described.at(-1) !== this) {
        given.pop();
        described.pop();
      }
      if (given.includes(value)) return "[Circular]";
      given.push(value);
      described.push(shown);
      return shown;
    });
    return text ?? "";
  };

  const toText = (value) => {
    const shown = describe(value);
    return typeof shown === "object" ? toJSON(value) : String(shown);
  };

  return { toJSON, toText };
};
