"""Puts a folder on the user's PATH, or takes it off: `python user_path.py add|remove FOLDER`.

The installer runs this with the Python that it installs, as NSIS itself cannot hold a PATH of over 1,023 characters.
"""

import sys


def edited(path: str, folder: str, is_wanted: bool) -> str:
    """Return a PATH with the folder at its end, or without it. The other entries stay exactly as they are."""
    others = [entry for entry in path.split(";") if entry.rstrip("\\").lower() != folder.lower()] if path else []
    return ";".join([*others, folder] if is_wanted else others)


def main(action: str, folder: str) -> None:
    import winreg

    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
        try:
            old, kind = winreg.QueryValueEx(key, "Path")
        except FileNotFoundError:
            old, kind = "", winreg.REG_EXPAND_SZ
        if new := edited(old, folder, action == "add"):
            winreg.SetValueEx(key, "Path", 0, kind, new)
        elif old:
            winreg.DeleteValue(key, "Path")


if __name__ == "__main__":
    main(*sys.argv[1:])
