(* Reads problems, as compare.py writes them, and prints the model's tree for each as JSON. *)

open Model

let read_token () = Scanf.scanf " %s" Fun.id
let rec of_int n = if n = 0 then O else S (of_int (n - 1))
let rec to_int = function O -> 0 | S n -> 1 + to_int n
let read_nat () = of_int (int_of_string (read_token ()))
let read_integer () = Big_int_Z.big_int_of_string (read_token ())

let rec repeat n read =
  match n with
  | O -> []
  | S remaining -> let first = read () in first :: repeat remaining read

let read_kind () =
  match read_token () with
  | "numeric" -> Numeric
  | "multiway" -> Multiway (read_nat ())
  | "one-vs-rest" -> OneVsRest
  | "subset" -> Subsets
  | other -> failwith other

let get_score = function
  | "gini" -> gini_score
  | "entropy" -> entropy_score
  | "misclassification" -> misclassification_score
  | other -> failwith other

let read_and_grow criterion =
  let classes = read_nat () in
  let max_depth = Option.map of_int (int_of_string_opt (read_token ())) in
  let min_leaf = read_nat () in
  let ties = Stdlib.List.assoc (read_token ()) [ ("first", First); ("last", Last) ] in
  let column_count = read_nat () in
  let kinds = repeat column_count read_kind in
  let read_row () =
    let values = repeat column_count read_integer in
    { values; label = read_nat () }
  in
  let rows = repeat (read_nat ()) read_row in
  grow { kinds; classes; score = get_score criterion; max_depth; min_leaf; ties } rows

let format_array format_item items =
  "[" ^ String.concat "," (Stdlib.List.map format_item items) ^ "]"
let format_integer = Big_int_Z.string_of_big_int
let to_float = Big_int_Z.float_of_big_int
let format_nat n = string_of_int (to_int n)

let format_question = function
  (* Half of a small integer, which a float represents exactly. *)
  | AtMost t -> Printf.sprintf {|"at_most":%.17g|} (to_float t.qnum /. to_float t.qden)
  | ByLevel levels -> {|"levels":|} ^ format_nat levels
  | InGroup group -> {|"group":|} ^ format_array format_integer group

let rec format_tree = function
  | Leaf counts -> format_array format_nat counts
  | Fork (s, children) ->
      Printf.sprintf {|{"column":%s,%s,"children":%s}|}
        (format_nat s.column) (format_question s.test) (format_array format_tree children)

let rec process_input () =
  match read_token () with
  | "" -> ()
  | criterion -> print_endline (format_tree (read_and_grow criterion)); process_input ()

let () = process_input ()
