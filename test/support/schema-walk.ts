import {
  buildClientSchema,
  getIntrospectionQuery,
  getNamedType,
  getNullableType,
  isAbstractType,
  isEnumType,
  isInputObjectType,
  isLeafType,
  isListType,
  isNonNullType,
} from 'graphql';

const BY_TYPE = { Int: 1, Long: 1, Float: 1, Boolean: true, Time: '2020-01-01T00:00:00Z' };

/** An argument is given when it is required, or when `values` has its name, or one of its fields' names. */
function argumentsText(args, values) {
  return args.flatMap(({ name, type, defaultValue, default: fallback }) => {
    const named = getNamedType(type);
    const isRequired = isNonNullType(type) && defaultValue === undefined && fallback === undefined;
    const fields = isInputObjectType(named) ? argumentsText(Object.values(named.getFields()), values) : undefined;
    const given =
      values.always[name] ?? (isRequired ? (BY_TYPE[named.name] ?? values.ifRequired[name] ?? 'x') : undefined);
    const hasChosenField = fields?.some((field) => Object.hasOwn(values.always, field.split(':')[0]));
    if (given === undefined && !hasChosenField) return [];
    const text = fields
      ? `{ ${fields.join(' ')} }`
      : isEnumType(named)
        ? named.getValues()[0].name
        : JSON.stringify(given);
    return [`${name}: ${isListType(getNullableType(type)) ? `[${text}]` : text}`];
  });
}

/** One operation that selects every field of every type that can be reached from this root field. */
function operationFor(schema, kind, root, values) {
  const call = (field) => {
    const args = argumentsText(field.args, values);
    return args.length > 0 ? `${field.name}(${args.join(' ')})` : field.name;
  };
  const fragments = new Map();
  const top = { text: call(root), type: getNamedType(root.type), children: [] };
  // Breadth first, so that a type's links are followed where it lies least deep. Elsewhere it gives its leaves.
  const queue = [top];
  for (const node of queue) {
    if (isLeafType(node.type)) continue;
    for (const type of isAbstractType(node.type) ? schema.getPossibleTypes(node.type) : [node.type]) {
      const [leaves, links] = [true, false].map((isLeaf) =>
        Object.values(type.getFields()).filter((field) => isLeafType(getNamedType(field.type)) === isLeaf),
      );
      const aliased = (field) => `${isAbstractType(node.type) ? `${type.name}_${field.name}: ` : ''}${call(field)}`;
      const children = fragments.has(type.name)
        ? []
        : links.map((field) => ({ text: aliased(field), type: getNamedType(field.type), children: [] }));
      fragments.getOrInsert(
        type.name,
        `fragment ${type.name} on ${type.name} { __typename ${leaves.map(aliased).join(' ')} }`,
      );
      node.children.push(
        { text: `...${type.name}`, children: [] },
        ...(children.length > 0 ? [{ text: `... on ${type.name}`, children }] : []),
      );
      queue.push(...children);
    }
  }
  const print = ({ text, children }) => (children.length > 0 ? `${text} { ${children.map(print).join(' ')} }` : text);
  return `${kind} { ${print(top)} } ${[...fragments.values()].join(' ')}`;
}

/** From the server's own schema, so that a new field is walked with no change here. */
export async function operationsOf(server) {
  const schema = buildClientSchema(await server.graphql(getIntrospectionQuery()));
  return (kind, values) =>
    Object.values(schema.getRootType(kind).getFields()).map((field) => ({
      name: field.name,
      text: operationFor(schema, kind, field, values),
    }));
}
