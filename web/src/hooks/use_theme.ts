// Light or dark: as the system has it, until the user chooses.
import { useEffect, useState } from "preact/hooks";

const systemWantsDark = matchMedia("(prefers-color-scheme: dark)");

export function useTheme(): [isDark: boolean, toggle: () => void] {
  const [isDark, setDark] = useState(() => systemWantsDark.matches);

  useEffect(() => {
    const follow = () => setDark(systemWantsDark.matches);
    systemWantsDark.addEventListener("change", follow);
    return () => systemWantsDark.removeEventListener("change", follow);
  }, []);

  // Set at once, since canvases read the colours as they are drawn.
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  return [isDark, () => setDark(!isDark)];
}
