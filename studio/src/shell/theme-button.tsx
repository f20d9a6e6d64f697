import { useEffect, useState } from "react";
import { browserStorage } from "./storage.js";

const THEMES = ["auto", "light", "dark"];

const storedTheme = (): string => THEMES.find((theme) => theme === browserStorage.read("theme")) ?? "auto";

// Set before anything is drawn, so that the other theme does not flash.
document.documentElement.dataset.theme = storedTheme();

export function ThemeButton() {
  const [theme, setTheme] = useState(storedTheme);
  useEffect(() => {
    document.documentElement.dataset.theme = theme;
    browserStorage.write("theme", theme);
  }, [theme]);
  return (
    <button
      type="button"
      className="small quiet"
      onClick={() => setTheme(THEMES[THEMES.indexOf(theme) + 1] ?? "auto")}
    >
      Theme: {theme}
    </button>
  );
}
