// An HTML template tag that escapes every interpolated value unless it is `Markup`.
export class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

export type Content = Markup | string | number | false | null | undefined | readonly Content[];

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

function serializeContent(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (typeof content === 'string') return content.replace(/[&<>"']/g, (character) => ENTITIES[character]);
  // Numbers here are coordinates.
  if (typeof content === 'number') return String(Math.round(content * 100) / 100);
  return content ? content.map(serializeContent).join('') : '';
}

/** Line breaks in the template, and the indentation after them, are removed. */
export const html = (parts: TemplateStringsArray, ...contents: Content[]) =>
  new Markup(parts.reduce((source, part, i) => source + part.replace(/\n */g, '') + serializeContent(contents[i]), ''));
