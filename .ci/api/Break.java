import java.util.regex.Pattern;

/**
 * A change that can break a user's program or script.
 *
 * @param name how the changelog should name it
 * @param how what has changed
 * @param documented whether the baseline's manual shows the name
 * @param listing matches the text between backticks that lists it
 */
record Break(String name, String how, boolean documented, Pattern listing) {}
