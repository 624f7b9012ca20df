/* What vendor's code declares hides the vendor's many built-in names, such as norm, instead of clashing with them. */
namespace gantry_user {
