/* The user's names hide the vendor's many built-in ones, such as float4 and norm, instead of clashing with them. */
namespace gantry_user {
