"""Every method of fixing. `FIX_METHODS` has their keys, for what must start without loading them."""

from topple.common.declarations import OneOf
from topple.fixes import ballast_search, base_design, fill, flatten, hollow, prop
from topple.fixes.method import Fix, Method

METHODS: dict[str, Method] = {
    each.METHOD.key: each.METHOD for each in (base_design, flatten, prop, hollow, ballast_search, fill)
}


def single_method(key: str) -> Method:
    """Return the method with this key, or refuse the key and list those that there are."""
    return METHODS[OneOf("The method", METHODS).check(key)]


def method_of(fix: Fix) -> Method:
    """Return the method that makes fixes like this one."""
    return next(method for method in METHODS.values() if isinstance(fix, method.fix_type))
