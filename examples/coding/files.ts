import { lstatSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { z } from "zod";

const ReadInput = z.object({ path: z.string() });
const WriteInput = ReadInput.extend({ text: z.string() });

/** Runs one of the agent's tools in `root`. A failure is a result too, since the model can often mend it. */
export function runTool(root: string, name: string, input: unknown): { content: string; isError?: true } {
  try {
    return { content: run(root, name, input) };
  } catch (error) {
    const content = error instanceof z.ZodError ? z.prettifyError(error) : (error as Error).message;
    return { content, isError: true };
  }
}

function run(root: string, name: string, input: unknown): string {
  if (name === "list_files") {
    const entries = readdirSync(root, { recursive: true, withFileTypes: true });
    const files = entries.filter((entry) => entry.isFile());
    return files
      .map((file) => relative(root, join(file.parentPath, file.name)))
      .sort()
      .join("\n");
  }
  if (name === "read_file") return readFileSync(inside(root, ReadInput.parse(input).path), "utf8");
  if (name !== "write_file") throw new Error(`There is no tool ${name}.`);

  const { path, text } = WriteInput.parse(input);
  const file = inside(root, path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
  return `Wrote ${path}.`;
}

/** The model chooses the path, so it may lead out of `root` neither by name nor through a link. */
function inside(root: string, path: string): string {
  const within = relative(root, resolve(root, path));
  let reached = root;
  for (const step of within.split(sep)) {
    reached = join(reached, step);
    if (
      step === ".." ||
      isAbsolute(within) ||
      lstatSync(reached, { throwIfNoEntry: false })?.isSymbolicLink()
    ) {
      throw new Error(`${path} is outside the project.`);
    }
  }
  return reached;
}
