// Writes members.tsv and permissions.txt from the pinned @types/chrome.
// Only structure is taken: names, types and permission names, never the prose.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import ts from "typescript";
import { Describer, literals, orNone } from "./fields.js";
import { event, method } from "./members.js";

/** @param {string} path */
const here = (path) => fileURLToPath(new URL(path, import.meta.url));

const source = here("node_modules/@types/chrome/index.d.ts");
const program = ts.createProgram([source], { strict: true, types: [], target: ts.ScriptTarget.ES2022 });
const checker = program.getTypeChecker();
const describer = new Describer(checker);

const manifestV2Only = ["browserAction", "declarativeWebRequest", "pageAction"];

/** @type {string[]} */
const lines = [];

/** @param {ts.Symbol} symbol */
const resolve = (symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);

/**
 * @param {ts.Symbol | undefined} namespace
 * @param {string} name
 */
function child(namespace, name) {
  const found = namespace && checker.tryGetMemberInModuleExports(name, namespace);
  if (!found) throw new Error(`@types/chrome has no ${name}`);
  return found;
}

/**
 * Permissions listed on a namespace. Those named within a sentence (tabs, windows) are not needed to call it.
 * @param {ts.Symbol} namespace
 */
function permissionsOf(namespace) {
  const comment = ts.displayPartsToString(namespace.getDocumentationComment(checker));
  return comment.match(/^Permissions: ("[\w.]+"(, )?)+/m)?.[0].match(/(?<=")[\w.]+(?=")/g) ?? [];
}

/**
 * A member of a shared type, such as StorageArea, is documented where that type is declared.
 * @param {ts.Symbol} symbol
 * @param {string} anchor
 */
function docURL(symbol, anchor) {
  const page = [];
  let owner = "";
  for (let node = symbol.declarations?.[0].parent; node; node = node.parent) {
    if (ts.isModuleDeclaration(node)) page.unshift(node.name.text.replace(/^_/, ""));
    if (ts.isInterfaceDeclaration(node)) owner = `${node.name.text}-`;
  }
  const section = manifestV2Only.includes(page[1]) ? "mv2/reference" : "reference/api";
  return `https://developer.chrome.com/docs/extensions/${section}/${page.slice(1).join("/")}#${anchor}-${owner}${symbol.name}`;
}

/**
 * @param {ts.Symbol} symbol
 * @param {string} name its path below chrome
 * @param {string[]} permissions
 */
function visit(symbol, name, permissions) {
  if (symbol.flags & (ts.SymbolFlags.Enum | ts.SymbolFlags.Class)) return;
  const type = checker.getNonNullableType(checker.getTypeOfSymbol(symbol));
  if (!(type.flags & ts.TypeFlags.Object) || checker.isArrayLikeType(type)) return;
  if (symbol.flags & ts.SymbolFlags.Module) permissions = permissionsOf(symbol);

  /**
   * @param {string} kind
   * @param {object} body
   */
  const add = (kind, body) =>
    lines.push(`${name}\t${kind}\t${JSON.stringify({ ...body, docUrl: docURL(symbol, kind), permissions: orNone(permissions) })}\n`);

  const addListener = type.getProperty("addListener");
  if (addListener) {
    add("event", event(describer, name, checker.getTypeOfSymbol(addListener).getCallSignatures()[0]));
  } else if (type.getCallSignatures().length) {
    add("method", method(describer, name, type.getCallSignatures()));
  } else {
    visitChildren(type, `${name}.`, permissions);
  }
}

/**
 * @param {ts.Type} type
 * @param {string} prefix
 * @param {string[]} permissions
 */
function visitChildren(type, prefix, permissions) {
  for (const symbol of checker.getPropertiesOfType(type)) {
    // chrome.cast belongs to web pages, and _debugger is only the types' way around a keyword.
    if (prefix || !["cast", "_debugger"].includes(symbol.name)) visit(resolve(symbol), prefix + symbol.name, permissions);
  }
}

const chrome = checker.resolveName("chrome", undefined, ts.SymbolFlags.Namespace, false);
const manifestPermission = checker.getDeclaredTypeOfSymbol(child(child(chrome, "runtime"), "ManifestPermission"));
if (chrome) visitChildren(checker.getTypeOfSymbol(chrome), "", []);

writeFileSync(here("../members.tsv"), lines.sort().join(""));
writeFileSync(here("../permissions.txt"), `${literals(manifestPermission).sort().join("\n")}\n`);
