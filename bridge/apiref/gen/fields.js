// Turns TypeScript types into the fields that the reference shows.
import ts from "typescript";

/** @typedef {{name: string, type: string, optional?: boolean, enum?: string[], fields?: Field[]}} Field */

/** How many levels of objects are spelled out: enough for a window's tabs' mutedInfo. */
const maxDepth = 3;

const nullish = ts.TypeFlags.Undefined | ts.TypeFlags.Void | ts.TypeFlags.Null;

/** @param {ts.Type} type */
export const alternatives = (type) => (type.isUnion() ? type.types : [type]);

/** @param {ts.Type} type */
export const isNothing = (type) => alternatives(type).every((t) => t.flags & nullish);

/** @param {ts.Type} type */
export const mayBeNothing = (type) => alternatives(type).some((t) => t.flags & nullish);

/** @param {ts.Type} type */
export const callSignatures = (type) => alternatives(type).flatMap((t) => t.getCallSignatures());

/** @param {ts.Type} type */
export const literals = (type) => alternatives(type).flatMap((t) => (t.isStringLiteral() ? [t.value] : []));

export class Describer {
  /** @param {ts.TypeChecker} checker */
  constructor(checker) {
    this.checker = checker;
  }

  /**
   * A short name for a type. Long enums read "string"; their values go in the field.
   * @param {ts.Type} type
   * @returns {string}
   */
  text(type) {
    if (isNothing(type)) return "void";
    const parts = alternatives(type).filter((t) => !(t.flags & ts.TypeFlags.Undefined));
    // "keyof T" resolves to every kind of key, and JSON has only strings.
    if (parts.some((t) => t.flags & ts.TypeFlags.ESSymbol)) return "string";
    const names = [...new Set(parts.map((t) => this.#single(t)))];
    return names.sort((a, b) => Number(a === "null") - Number(b === "null")).join(" | ");
  }

  /**
   * @param {ts.Type} type
   * @returns {string}
   */
  #single(type) {
    if (type.flags & (ts.TypeFlags.StringLike | ts.TypeFlags.Index)) return "string";
    if (type.flags & ts.TypeFlags.NumberLike) return "number";
    if (type.flags & ts.TypeFlags.BooleanLike) return "boolean";
    if (type.flags & ts.TypeFlags.Null) return "null";
    if (type.flags & ts.TypeFlags.Instantiable) {
      const bound = type.getDefault() ?? this.checker.getBaseConstraintOfType(type);
      return bound && bound !== type ? this.text(bound) : "any";
    }
    if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection | ts.TypeFlags.NonPrimitive))) return "any";
    const item = this.#item(type);
    if (item) {
      const text = this.text(item);
      return text.includes(" ") ? `(${text})[]` : `${text}[]`;
    }
    const promised = this.promised(type);
    if (promised) return `Promise<${this.text(promised)}>`;
    const [call] = type.getCallSignatures();
    if (call) return `(${this.parameterList(call)}) => ${this.text(call.getReturnType())}`;
    const name = (type.aliasTypeArguments ? undefined : type.aliasSymbol)?.name ?? type.getSymbol()?.name;
    return name && !name.startsWith("__") ? name : "object";
  }

  /** @param {ts.Type} type */
  #item(type) {
    return this.checker.isArrayLikeType(type) ? type.getNumberIndexType() : undefined;
  }

  /** @param {ts.Type} type */
  promised(type) {
    if (type.getSymbol()?.name !== "Promise") return undefined;
    return this.checker.getTypeArguments(/** @type {ts.TypeReference} */ (type))[0];
  }

  /** @param {ts.Signature} signature */
  parameters(signature) {
    return signature.parameters.map((symbol) => {
      const type = this.checker.getTypeOfSymbol(symbol);
      const node = symbol.valueDeclaration;
      const omittable = !!node && ts.isParameter(node) && this.checker.isOptionalParameter(node);
      return { name: symbol.name, type, optional: omittable || mayBeNothing(type) };
    });
  }

  /** @param {ts.Signature} signature */
  parameterList(signature) {
    return this.parameters(signature)
      .map((p) => `${p.name}${p.optional ? "?" : ""}: ${this.text(p.type)}`)
      .join(", ");
  }

  /**
   * @param {string} name
   * @param {ts.Type} type
   * @param {boolean} optional
   * @param {ts.Type[]} outer the objects this one lies in, to stop at a type that holds itself
   * @returns {Field}
   */
  field(name, type, optional, outer = []) {
    const inner = alternatives(type).flatMap((t) => alternatives(this.#item(t) ?? t));
    const objects = inner.filter(
      (t) => t.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection) && !outer.includes(t) && outer.length < maxDepth,
    );
    return {
      name,
      type: this.text(type),
      optional: optional || undefined,
      enum: orNone(inner.flatMap(literals)),
      fields: orNone(merge(objects.map((t) => this.#properties(t, [...outer, t])))),
    };
  }

  /**
   * @param {ts.Type} type
   * @param {ts.Type[]} outer
   */
  #properties(type, outer) {
    return this.checker
      .getPropertiesOfType(type)
      .filter((p) => p.declarations?.some((d) => d.getSourceFile().fileName.includes("@types/chrome/")))
      .filter((p) => !isNothing(this.checker.getTypeOfSymbol(p)))
      .map((p) => this.field(p.name, this.checker.getTypeOfSymbol(p), !!(p.flags & ts.SymbolFlags.Optional), outer));
  }
}

/**
 * @template T
 * @param {T[]} list
 */
export const orNone = (list) => (list.length ? list : undefined);

/**
 * Joins the fields of overloads or of a union's sides. One that some side lacks is optional.
 * @param {Field[][]} sides
 * @returns {Field[]}
 */
export function merge(sides) {
  const all = sides.toSorted((a, b) => b.length - a.length).flat();
  return [...new Set(all.map((f) => f.name))].map((name) => {
    const same = all.filter((f) => f.name === name);
    return {
      name,
      type: [...new Set(same.flatMap((f) => (/[(<]/.test(f.type) ? f.type : f.type.split(" | "))))].join(" | "),
      optional: same.length < sides.length || same.some((f) => f.optional) || undefined,
      enum: orNone([...new Set(same.flatMap((f) => f.enum ?? []))]),
      fields: orNone(merge(same.flatMap((f) => (f.fields ? [f.fields] : [])))),
    };
  });
}
