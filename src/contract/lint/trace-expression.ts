import type { SyntaxNode } from '@lezer/common';
import { asArray, asObject, type JsonObject } from '../../model/json.ts';
import { COMPUTED } from '../../model/verdict.ts';
import { forgetContents, streamNamed, traceLibraryCall } from './library-calls.ts';
import type { Scope } from './scope.ts';
import { childrenOf, commaSeparated, operandsOf, unquoted } from './syntax.ts';
import type { Program } from './trace-program.ts';
import {
  eitherOf,
  elementOf,
  FOREIGN,
  INPUT,
  isKnown,
  isPayload,
  jsonOf,
  literal,
  textOf,
  type Value,
} from './value.ts';

export type Walker = (program: Program, node: SyntaxNode, scope: Scope) => Value;

/** The key of `a.b` or `a[b]`, and whether it is written with a dot. */
function keyOf(program: Program, member: SyntaxNode, scope: Scope) {
  const last = childrenOf(member).at(-1);
  if (last?.name.endsWith('PropertyName')) return { key: literal(program.nameOf(last)), dotted: true };
  return { key: program.walk(last, scope), dotted: false };
}

const member: Walker = (program, node, scope) => {
  const stored = scope.get(program.code(node)) ?? streamNamed(program.code(node));
  if (stored) return stored;
  const owner = program.walk(node.firstChild, scope);
  const { key, dotted } = keyOf(program, node, scope);
  if (owner === INPUT) return owner;
  if (typeof jsonOf(key) === 'number') return elementOf(owner);
  if (dotted && (!program.language.isJavaScript || textOf(key) === 'length')) return undefined;
  return program.trace.member(owner, textOf(key), program.source.placeAt(node.to));
};

/** Gives a value to a variable, a member or a destructuring pattern. */
export function bind(program: Program, target: SyntaxNode, value: Value, scope: Scope): void {
  const { trace } = program;
  if (target.name === 'ObjectPattern') {
    for (const property of target.getChildren('PatternProperty')) {
      const [key, inner] = childrenOf(property);
      if (!key) continue;
      const field =
        key.name === 'Spread' ? value : trace.member(value, unquoted(program.nameOf(key)), program.placeOf(key));
      bind(program, inner && inner.name !== 'Equals' ? inner : key, field, scope);
    }
  } else if (target.name === 'MemberExpression') {
    const owner = program.walk(target.firstChild, scope);
    const name = textOf(keyOf(program, target, scope).key);
    const object = asObject(jsonOf(owner));
    if (program.code(target) === 'process.exitCode') trace.apart(() => trace.exit(value, program.placeOf(target)));
    else if (isPayload(owner)) trace.written.add(name);
    else if (!object) program.globals.define(program.code(target), value);
    else if (!isKnown(name)) forgetContents(trace, owner, undefined);
    else if (trace.events.size > 0) object[name] = jsonOf(value) ?? COMPUTED;
  } else {
    if (target.name === 'VariableDefinition') scope.define(program.code(target), undefined);
    scope.assign(program.code(target), value, program.language.isJavaScript);
  }
}

const assignment: Walker = (program, node, scope) => {
  const parts = childrenOf(node);
  const [target, operator] = parts;
  const value = program.walk(parts.length > 2 ? parts.at(-1) : undefined, scope);
  if (!target || !operator) return undefined;
  const isPlain = /^:?=$/.test(program.code(operator));
  bind(program, target, isPlain ? value : [value, program.walk(target, scope)].find((side) => side === INPUT), scope);
  return value;
};

const call: Walker = (program, node, scope) => {
  const [callee] = operandsOf(node);
  const list = node.getChild('ArgList');
  if (!callee || !list) return undefined;
  if (/^(require|import)\b/.test(program.code(node))) program.follow(program.code(node));
  const isMethod = callee.name === 'MemberExpression';
  const receiver = isMethod ? program.walk(callee.firstChild, scope) : undefined;
  const method = isMethod ? textOf(keyOf(program, callee, scope).key) : program.code(callee);
  const own = isMethod
    ? receiver
      ? undefined
      : program.functions.get(method)
    : (program.walk(callee, scope) ?? program.functions.get(method));

  const [args, named] = [[] as Value[], new Map<string, Value>()];
  if (list.getChild('for')) program.walkLoop(list, scope);
  else
    for (const [first, operator, last] of commaSeparated(list)) {
      if (first && operator?.name === 'AssignOp') named.set(program.code(first), program.walk(last, scope));
      else args.push(program.walk(first, scope));
    }
  const name = program.code(callee);
  if (own?.kind === 'function' && !/^(json|JSON|sys|process|console|fs|os)\./.test(name)) return own.call(args, named);
  if (args.includes(INPUT) && /^(push|append)$/.test(method) && callee.firstChild)
    scope.assign(program.code(callee.firstChild), INPUT, true);
  if (method === 'createInterface' && /\bstdin\b/.test(program.code(list))) return INPUT;
  if (!isKnown(method) || callee.name === 'VariableName') program.noteIndirectCall(args);
  return traceLibraryCall(program.trace, { callee: name, method, receiver, args, named, place: program.placeOf(node) });
};

const binary: Walker = (program, node, scope) => {
  const { trace } = program;
  const parts = childrenOf(node);
  const operator = parts.slice(1, -1).map(program.code).join(' ');
  const left = program.walk(parts[0], scope);
  if (/^(as|satisfies)\b/.test(operator)) return left;
  let right: Value;
  const walkRight = () => {
    right = program.walk(parts.at(-1), scope);
    return right;
  };
  if (/^(and|&&)$/.test(operator)) {
    const test = trace.and(left, walkRight);
    return right?.kind === 'field' && left?.kind === 'field' ? right : test;
  }
  if (/^(or|\|\||\?\?)$/.test(operator)) {
    const test = trace.or(left, walkRight);
    return left?.kind === 'test' ? test : eitherOf(left, right);
  }
  walkRight();
  if (operator === '+' && (left === INPUT || right === INPUT)) return INPUT;
  if (operator === '+') return left?.kind === 'literal' ? { ...left, value: textOf(left) + textOf(right) } : undefined;
  let test: Value;
  if (/^[=!]==?$/.test(operator)) test = trace.equals(left, right);
  else if (!operator.endsWith('in')) return undefined;
  else if (Array.isArray(jsonOf(right))) test = trace.isAmong(left, asArray(jsonOf(right)).map(literal));
  else if (right?.kind === 'field' && right.path !== '') return undefined;
  else if (right?.kind === 'field') return trace.member(right, textOf(left), program.placeOf(node));
  return /^(!|not)/.test(operator) ? trace.not(test) : test;
};

const conditional: Walker = (program, node, scope) => {
  const [first, second, otherwise] = operandsOf(node).filter(({ name }) => name !== 'LogicOp');
  const [condition, then] = program.language.isJavaScript ? [first, second] : [second, first];
  const results: Value[] = [];
  const side = (branch: SyntaxNode | undefined) => () => results.push(program.walk(branch, scope));
  const test = program.walk(condition, scope);
  program.trace.branch(test, side(then), side(otherwise));
  if (results[1]?.kind === 'field') eitherOf(test, results[1]);
  return eitherOf(results[0], results[1]) ?? results.find((result) => result?.kind === 'literal' && result.origin);
};

const object: Walker = (program, node, scope) => {
  const value: JsonObject = {};
  let spread: Value;
  for (const group of commaSeparated(node)) {
    const [key, content] = group[0]?.name === 'Property' ? childrenOf(group[0]) : group;
    if (!key) continue;
    const name = key.name === 'PropertyDefinition' ? program.nameOf(key) : textOf(program.walk(key, scope));
    const given =
      content?.name === 'ParamList' && key.parent
        ? program.define(key.parent, scope)
        : content
          ? program.walk(content, scope)
          : scope.get(name);
    if (!isKnown(name)) spread = given?.kind === 'field' ? given : (spread ?? FOREIGN);
    // An empty value that comes from a variable may be a default that the code checks for.
    else
      value[name] =
        jsonOf(given) ||
        (content && /^(Boolean|None|null|String|Number)/.test(content.name) ? jsonOf(given) : COMPUTED);
  }
  if (isPayload(spread)) for (const name of Object.keys(value)) program.trace.written.add(name);
  return spread ?? { ...literal(value), origin: { place: program.placeOf(node), events: program.trace.events } };
};

const template: Walker = (program, node, scope) => {
  let [text, from] = ['', node.from];
  for (const hole of childrenOf(node).filter(({ name }) => name !== 'Escape')) {
    program.walk(childrenOf(hole)[0], scope);
    text += program.source.text.slice(from, hole.from) + COMPUTED;
    from = hole.to;
  }
  text = unquoted(text + program.source.text.slice(from, node.to));
  program.trace.mention(text);
  return literal(node.name === 'FormatString' ? text.replaceAll(/([{}])\1/g, '$1') : text);
};

const list: Walker = (program, node, scope) =>
  literal(childrenOf(node).map((child) => jsonOf(program.walk(child, scope))));
const inner: Walker = (program, node, scope) => program.walk(operandsOf(node)[0], scope);
const boolean: Walker = (program, node) => literal(/^t/i.test(program.code(node)));

export const EXPRESSIONS: Record<string, Walker> = {
  MemberExpression: member,
  CallExpression: call,
  NewExpression: call,
  BinaryExpression: binary,
  ConditionalExpression: conditional,
  AssignmentExpression: assignment,
  AssignStatement: assignment,
  UpdateStatement: assignment,
  NamedExpression: assignment,
  ObjectExpression: object,
  DictionaryExpression: object,
  ArrayExpression: list,
  TupleExpression: list,
  SetExpression: list,
  String: template,
  TemplateString: template,
  FormatString: template,
  Boolean: boolean,
  BooleanLiteral: boolean,
  None: () => literal(null),
  null: () => literal(null),
  Number: (program, node) => literal(Number(program.code(node))),
  VariableName: (program, node, scope) => program.use(scope.get(program.code(node))) ?? streamNamed(program.code(node)),
  Subscript: inner,
  AwaitExpression: inner,
  PostfixExpression: inner,
  ParenthesizedExpression: inner,
  UnaryExpression(program, node, scope) {
    const [operator, operand] = childrenOf(node);
    if (operator?.name === 'delete')
      return void forgetContents(program.trace, program.walk(operand?.firstChild, scope), undefined);
    const value = program.walk(operand, scope);
    return operator && /^(!|not)$/.test(program.code(operator)) ? program.trace.not(value) : undefined;
  },
};
