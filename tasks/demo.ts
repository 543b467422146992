/** Builds the bundled dump into demo/, then looks at the result, all with the real command. */

const QUERY = `
  SELECT label(id) AS person, label(id, 'ru') AS in_russian, year AS born
  FROM truthy WHERE property = 'P569' ORDER BY born`;

const COMMANDS = [
  ["build", "fixtures/demo.json", "--out", "demo"],
  ["verify", "demo", "--against", "fixtures/demo.json"],
  ["get", "demo", "Q42"],
  ["sql", "demo", "--format", "table", QUERY],
];

// Paths stay relative to the checkout, so that the commands can be pasted as shown.
Deno.chdir(new URL("..", import.meta.url));

for (const command of COMMANDS) {
  const args = ["run", "-A", "main.ts", ...command];
  console.log(`\n$ deno ${args.map((word) => /\s/.test(word) ? `"${word}"` : word).join(" ")}`);
  const { success, code } = await new Deno.Command(Deno.execPath(), { args }).spawn().status;
  if (!success) Deno.exit(code);
}
