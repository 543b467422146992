export function section(heading: string, paragraphs: string[] | undefined): string[] {
  return paragraphs ? [`## ${heading}`, ...paragraphs] : [];
}

export function code(language: string, text: string): string {
  return `\`\`\`${language}\n${text}\n\`\`\``;
}

export function markdownTable(header: string[], rows: string[][]): string {
  return [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** Anyone can edit a label, so it must not be read as Markdown, HTML or a link. */
export function literal(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029!#$&*:<>@[\\\]_`|~]|(?<=www)\./giu, (mark) => `&#${mark.codePointAt(0)};`);
}
