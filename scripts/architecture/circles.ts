import { posix } from "node:path";
import ts from "typescript";

/** Each circle of imports among the files, as `a -> b -> a`. An import of types alone counts too. */
export function circlesIn(files: ReadonlyMap<string, string>): string[] {
  const circles: string[] = [];
  const visited = new Set<string>();
  const trail: string[] = [];
  const visit = (path: string): void => {
    if (trail.includes(path)) circles.push([...trail.slice(trail.indexOf(path)), path].join(" -> "));
    if (visited.has(path)) return;
    visited.add(path);
    trail.push(path);
    for (const { fileName } of ts.preProcessFile(files.get(path) ?? "").importedFiles) {
      const stem = posix.join(posix.dirname(path), fileName.replace(/\.[jt]sx?$/, ""));
      const target = [`${stem}.ts`, `${stem}.tsx`].find((name) => files.has(name));
      if (fileName.startsWith(".") && target) visit(target);
    }
    trail.pop();
  };
  for (const path of files.keys()) visit(path);
  return circles;
}
