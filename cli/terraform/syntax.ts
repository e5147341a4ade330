/** In a quoted string, and in every string of a `.tf.json` file, `${` and `%{` start an expression. */
export const escapeTemplate = (text: string): string => text.replace(/([$%])\{/g, '$1$1{');

/** The index that picks one instance, list item or map entry: `[0]` or `["blue"]`. */
export const subscript = (key: string | number): string => `[${escapeTemplate(JSON.stringify(key))}]`;

/** `module.a["x"].type.name[0]` as the configuration names it: `module.a.type.name`. */
export const withoutSubscripts = (address: string): string => address.replace(/\[(\d+|"([^"\\]|\\.)*")\]/g, '');

export const identifier = (name: string): string => name.replace(/[^\w-]/g, '_').replace(/^(?=\d)/, '_');
