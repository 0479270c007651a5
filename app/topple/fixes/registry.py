"""Every method of fixing, in the order in which they are offered."""

from topple.common.declarations import OneOf
from topple.fixes import ballast, base, fill, flatten
from topple.fixes.method import Fix, Method

METHODS = {method.key: method for method in (base.METHOD, flatten.METHOD, ballast.METHOD, fill.METHOD)}


def method_named(key: str) -> Method:
    """Return the method with this key, or refuse the key and list those that there are."""
    return METHODS[OneOf("The method", METHODS).check(key)]


def method_of(fix: Fix) -> Method:
    """Return the method that makes fixes like this one."""
    return next(method for method in METHODS.values() if isinstance(fix, method.fix_type))
