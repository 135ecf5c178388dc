"""Adds to MkDocs' configuration what every book needs."""

from pathlib import Path
from typing import Any

import yaml
from mkdocs.config.base import ValidationError
from mkdocs.config.config_options import Nav
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from pymdownx.slugs import slugify

from bookkit.editions.site.activities.files import SCRIPT_URI
from bookkit.editions.site.bundles import READING_URI, STYLE_URI
from bookkit.editions.site.edition import THEME

_EXTENSIONS: dict[str, dict[str, Any]] = {
    "admonition": {},
    "attr_list": {},
    "def_list": {},
    "footnotes": {"BACKLINK_TITLE": "回到正文"},
    "md_in_html": {},
    "sane_lists": {},
    "pymdownx.details": {},
    "pymdownx.highlight": {},
    "pymdownx.superfences": {"preserve_tabs": True},
    "pymdownx.tabbed": {"alternate_style": True},
    "pymdownx.tasklist": {"custom_checkbox": True},
    "pymdownx.tilde": {"subscript": False, "smart_delete": False},
    "toc": {"slugify": slugify(case="lower")},  # the default drops Chinese
}


def add_defaults(config: MkDocsConfig) -> None:
    if not config.repo_url and "://" not in (config.edit_uri or ""):
        config.edit_uri = None  # MkDocs would warn of it on every page
    # With the pages, so that a config can inherit this one and name other pages.
    if config.nav is None and (nav := Path(config.docs_dir, ".nav.yml")).is_file():
        try:
            option: Any = Nav()
            config.nav = option.validate(yaml.safe_load(nav.read_bytes()))
        except yaml.YAMLError as error:
            raise PluginError(f"{nav} is not UTF-8 YAML: {error}") from error
        except ValidationError as error:
            raise PluginError(f"{nav}: {error}") from error
    for name, settings in _EXTENSIONS.items():
        if name not in config.markdown_extensions:
            config.markdown_extensions.append(name)
        config.mdx_configs[name] = settings | config.mdx_configs.get(name, {})
    config.theme.dirs.insert(1 if config.theme.custom_dir else 0, str(THEME))
    config.extra_css[:0] = [STYLE_URI, "assets/book/activities.css"]
    config.extra_javascript[:0] = ["assets/book/formulas.js", READING_URI]
    config.extra_javascript.append(SCRIPT_URI)
