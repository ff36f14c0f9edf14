import java.util.Scanner;

/** A Connect Four bot that speaks UGI. Build it with `javac Bot.java`, and start it with `java Bot`. */
public class Bot {
    static int columns = 7, rows = 6;

    /** Returns a column, from 1. In board[row][column], row 0 is the bottom, and a cell is 0, 1 or 2. */
    static int choose(int[][] board, int seat, int milliseconds) {
        int best = -1;
        for (int column = 0; column < columns; column++) {
            boolean isNearer = best < 0 || Math.abs(column - columns / 2) < Math.abs(best - columns / 2);
            if (board[rows - 1][column] == 0 && isNearer) best = column;
        }
        return best + 1;
    }

    public static void main(String[] arguments) {
        int[][] board = new int[rows][columns];
        int plies = 0;
        for (Scanner input = new Scanner(System.in); input.hasNextLine(); ) {
            String[] words = input.nextLine().trim().split(" +");
            if (words[0].equals("quit")) return;
            if (words[0].equals("ugi")) System.out.println("id name Starter\nugiok");
            if (words[0].equals("isready")) System.out.println("readyok");
            if (words[0].equals("setoption") && words[2].equals("Columns")) columns = Integer.parseInt(words[4]);
            if (words[0].equals("setoption") && words[2].equals("Rows")) rows = Integer.parseInt(words[4]);
            if (words[0].equals("position")) { // position startpos moves 4 4 5
                board = new int[rows][columns];
                for (plies = 0; plies + 3 < words.length; plies++) {
                    int column = Integer.parseInt(words[plies + 3]) - 1, row = 0;
                    while (board[row][column] != 0) row++;
                    board[row][column] = 1 + plies % 2;
                }
            }
            if (words[0].equals("go")) { // go movetime 2000
                System.out.println("bestmove " + choose(board, 1 + plies % 2, Integer.parseInt(words[2])));
            }
        }
    }
}
