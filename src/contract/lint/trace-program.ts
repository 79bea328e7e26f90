import type { SyntaxNode } from '@lezer/common';
import type { Language } from './languages.ts';
import { Scope } from './scope.ts';
import { readSource, type Source } from './source.ts';
import { childrenOf, commaSeparated, operandsOf } from './syntax.ts';
import type { Trace } from './trace.ts';
import { bind, EXPRESSIONS } from './trace-expression.ts';
import { type Callable, elementOf, isPayload, reassigned, type Value } from './value.ts';

const FUNCTION = /^(Function(Declaration|Definition|Expression)|ArrowFunction|LambdaExpression|MethodDeclaration)$/;
const LOOP = /^ForStatement$|ComprehensionExpression$/;
const APART = /^(TryStatement|WhileStatement|DoStatement)$/;

/** A Python or JavaScript file. A function is walked at each call, with what is known of its arguments. */
export class Program {
  readonly globals = new Scope();
  /** Functions that no call has reached, and whether the code at least names them. */
  readonly #uncalled = new Map<Callable, { named: boolean }>();
  #indirectArgs: Value[] = [];

  constructor(
    readonly trace: Trace,
    readonly source: Source,
    readonly language: Language,
    /** By bare name, for methods and for what other files define. */
    readonly functions = new Map<string, Callable>(),
  ) {}

  code = (node: SyntaxNode): string => this.source.text.slice(node.from, node.to);
  placeOf = (node: SyntaxNode) => this.source.placeAt(node.from);

  nameOf(node: SyntaxNode): string {
    this.trace.mention(this.code(node));
    return this.code(node);
  }

  use(value: Value): Value {
    const uncalled = value?.kind === 'function' && this.#uncalled.get(value);
    if (uncalled) uncalled.named = true;
    return value;
  }

  /** A table of handlers is called with the payload in a way that is not followed. */
  noteIndirectCall(args: Value[]): void {
    if (args[0]?.kind === 'field' && isPayload(args[0])) this.#indirectArgs = args;
  }

  load(): void {
    if (/stderr|console\.(error|warn)|logg|inherit|subprocess/i.test(this.source.text))
      this.trace.mayWriteErrors = true;
    this.trace.apart(() =>
      this.#sequence(childrenOf(this.language.parser.parse(this.source.text).topNode), this.globals),
    );
  }

  run(): void {
    this.load();
    const { outputs } = this.trace;
    for (const [callable, { named }] of this.#uncalled) {
      const printed = outputs.length;
      callable.call(named ? this.#indirectArgs : []);
      if (!named) outputs.length = printed;
    }
  }

  /** Reads the local file that an import names, for the functions in it. */
  follow(statement: string): void {
    for (const file of this.language.importedFiles(statement, this.source.placeAt(0).file)) {
      if (this.trace.scripts.has(file)) return;
      const source = readSource(file);
      if (!source) continue;
      this.trace.scripts.set(file, source.text);
      new Program(this.trace, source, this.language, this.functions).load();
      return;
    }
  }

  walk(node: SyntaxNode | null | undefined, scope: Scope): Value {
    if (!node) return undefined;
    const expression = Object.hasOwn(EXPRESSIONS, node.name) ? EXPRESSIONS[node.name] : undefined;
    if (expression) return expression(this, node, scope);
    if (FUNCTION.test(node.name)) return this.use(this.define(node, scope));
    this.#statement(node, scope);
  }

  #statement(node: SyntaxNode, scope: Scope): void {
    const { name } = node;
    const parts = operandsOf(node);
    if (name === 'IfStatement') this.#branches(parts, scope);
    else if (name === 'SwitchStatement' || name === 'MatchStatement') this.#cases(parts, scope);
    else if (name === 'VariableDeclaration') this.#declare(node, scope);
    else if (name === 'WithStatement' && parts.length === 3 && parts[1]) {
      bind(this, parts[1], this.walk(parts[0], scope), scope);
      this.walk(parts[2], scope);
    } else if (name.startsWith('Import')) this.follow(this.code(node));
    else if (LOOP.test(name)) this.walkLoop(node, scope);
    else if (APART.test(name)) for (const part of parts) this.trace.apart(() => this.walk(part, scope));
    else if (/^(Return|Raise|Throw)Statement$/.test(name)) {
      const value = this.walk(parts[0], scope);
      if (name === 'ReturnStatement' && this.trace.events.size > 0) scope.results.push(value);
      this.trace.leave();
    } else if (name === 'DeleteStatement') this.walk(parts[0]?.firstChild, scope);
    // A string on its own is documentation.
    else if (name !== 'ExpressionStatement' || parts[0]?.name !== 'String')
      this.#sequence(parts, name === 'Block' ? new Scope(scope) : scope);
  }

  #sequence(nodes: SyntaxNode[], scope: Scope): void {
    const declared = nodes.map((node) =>
      node.name === 'ExportDeclaration' ? (node.getChild('FunctionDeclaration') ?? node) : node,
    );
    const isHoisted = ({ name }: SyntaxNode) => /^(FunctionDe|MethodDe)/.test(name);
    for (const node of declared.filter(isHoisted)) this.define(node, scope);
    for (const node of declared) if (!isHoisted(node)) this.walk(node, scope);
  }

  #declare(node: SyntaxNode, scope: Scope): void {
    for (const group of commaSeparated(node)) {
      const [target, , initial] = group.filter(({ name }) => !/^(const|let|var|using|declare)$/.test(name));
      if (!target) continue;
      const value = initial && FUNCTION.test(initial.name) ? this.define(initial, scope) : this.walk(initial, scope);
      if (value?.kind === 'function') this.functions.set(this.code(target), value);
      bind(this, target, value, scope);
    }
  }

  #branches([condition, body, ...rest]: SyntaxNode[], scope: Scope): void {
    if (!body) this.walk(condition, scope);
    else
      this.trace.branch(
        this.walk(condition, scope),
        () => this.walk(body, scope),
        () => this.#branches(rest, scope),
      );
  }

  #cases([subject, body]: SyntaxNode[], scope: Scope): void {
    const value = this.walk(subject, scope);
    const cases: { labels: Value[]; statements: SyntaxNode[] }[] = [];
    for (const node of body ? childrenOf(body) : []) {
      const isLabel = /Label$|^MatchClause$/.test(node.name);
      if (isLabel && cases.at(-1)?.statements.length !== 0) cases.push({ labels: [], statements: [] });
      const [pattern, ...statements] = isLabel ? operandsOf(node) : [undefined, node];
      const options = pattern?.name === 'OrPattern' ? pattern.getChildren('LiteralPattern') : [pattern];
      if (isLabel)
        cases
          .at(-1)
          ?.labels.push(
            ...options.map((option) =>
              this.walk(option?.name === 'LiteralPattern' ? option.firstChild : option, scope),
            ),
          );
      cases.at(-1)?.statements.push(...statements.filter((statement) => statement !== undefined));
    }
    const walkFrom = (index: number): void => {
      const next = cases[index];
      if (next)
        this.trace.branch(
          this.trace.isAmong(value, next.labels),
          () => this.#sequence(next.statements, scope),
          () => walkFrom(index + 1),
        );
    };
    walkFrom(0);
  }

  walkLoop(node: SyntaxNode, outer: Scope): void {
    const scope = node.name === 'ForStatement' && !this.language.isJavaScript ? outer : new Scope(outer);
    const parts = childrenOf(node).flatMap((part) => (part.name === 'ForOfSpec' ? childrenOf(part) : part));
    const keyword = parts.findIndex(({ name }) => name === 'in' || name === 'of');
    const [target, list] = keyword > 0 ? [parts[keyword - 1], parts[keyword + 1]] : [];
    if (target) bind(this, target, elementOf(this.walk(list, scope)), scope);
    this.trace.apart(() =>
      this.#sequence(
        parts.filter((part) => part !== target && part !== list),
        scope,
      ),
    );
  }

  define(node: SyntaxNode, outer: Scope): Callable {
    const list = node.getChild('ParamList');
    const parameters = (list ? commaSeparated(list) : []).flatMap(([first]) =>
      first && !/^(self|cls)$/.test(this.code(first)) ? first : [],
    );
    const body = childrenOf(node).at(-1);
    let isRunning = false;
    const callable: Callable = {
      kind: 'function',
      call: (args, named) => {
        this.#uncalled.delete(callable);
        if (isRunning || !this.trace.mayVisit(`${this.placeOf(node).file} ${node.from}`)) return undefined;
        const scope = new Scope(outer, []);
        for (const [index, parameter] of parameters.entries()) {
          const value = named?.get(this.code(parameter)) ?? args[index];
          if (parameter.name === 'ObjectPattern') bind(this, parameter, value, scope);
          else scope.define(this.code(parameter), value);
        }
        isRunning = true;
        const value = this.trace.apart(() => this.walk(body, scope));
        isRunning = false;
        const results = [value, ...scope.results].map((result) => reassigned(undefined, result));
        return (
          results.find((result) => result?.kind === 'field' || result?.kind === 'input') ??
          results.find((result) => result?.kind === 'literal')
        );
      },
    };
    const name = list?.prevSibling;
    if (name && /^(Variable|Property)(Name|Definition)$/.test(name.name)) {
      outer.define(this.code(name), callable);
      this.functions.set(this.code(name), callable);
    }
    this.#uncalled.set(callable, { named: false });
    return callable;
  }
}
